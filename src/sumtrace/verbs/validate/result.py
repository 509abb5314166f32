"""Attribution, scored against labels."""

from sumtrace.types.base import Estimate, Record, Result, Signature, Skipped

BINS = 10


class Accuracy(Record):
    """One method's scores. The first four are per row, then averaged."""

    signature: Signature
    precision: float
    recall: float
    f1: float
    ndcg: float
    emd: float  # between the pooled positions i / (n - 1) of picks and of labels
    position_error: float  # the mean position that an audit would report, minus the labels'
    intervals: dict[str, Estimate]  # for each of the above but emd, by article
    histogram: tuple[float, ...]  # BINS shares of the picks, by position


class Rival(Accuracy):
    """Another method on the same rows."""

    differences: dict[str, Estimate]  # it minus the first method; p is Holm-adjusted over rivals


class Validation(Accuracy, Result):
    """How well a method finds the labelled sources."""

    shown_by = "sumtrace.verbs.validate.page:validation_page"

    format: int = 1
    rows: int
    articles: int
    label_histogram: tuple[float, ...]
    compared: dict[str, Rival]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
