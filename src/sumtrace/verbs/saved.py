"""The kinds of result that `--out` saves."""

from sumtrace.reporting.saving import Saved
from sumtrace.store.runs import Run, read_run
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.quality.result import Quality
from sumtrace.verbs.reproduce.result import Reproduction
from sumtrace.verbs.swap.result import Swap
from sumtrace.verbs.train.result import Evaluation
from sumtrace.verbs.validate.result import Validation

KINDS = (Audit, Swap, Quality, Validation, Evaluation, Reproduction)


def load_run(run: Saved) -> Run:
    """Open a saved run of any kind."""
    return read_run(run, KINDS)
