"""Table 1 of Xing et al. (2021), to print beside a replication. It is from the full test sets."""

from sumtrace.verbs.train.result import ROUGES

_CORPORA = ("cnn", "xsum")
_TABLE_1 = {
    "lead": ((40.30, 17.52, 36.54, 31.45), (16.32, 1.60, 11.96, 9.96)),
    "oracle": ((56.04, 33.10, 52.29, 47.14), (30.98, 8.98, 23.51, 21.16)),
    "basic": ((41.02, 18.39, 37.39, 32.27), (16.79, 1.84, 12.33, 10.32)),
    "no-position": ((37.82, 15.59, 34.32, 29.24), (18.29, 2.53, 13.45, 11.42)),
    "only-position": ((40.13, 17.36, 36.38, 31.29), (16.22, 1.62, 11.90, 9.91)),
    "learned-mixin": ((40.72, 18.27, 37.17, 32.05), (16.67, 1.91, 12.28, 10.29)),
    "shuffling": ((41.00, 18.43, 37.37, 32.27), (16.98, 1.96, 12.48, 10.47)),
    "adversarial": ((40.88, 18.37, 37.27, 32.18), (17.20, 1.99, 12.63, 10.61)),
}


def published(corpus: str, system: str) -> dict[str, float]:
    """Empty unless the corpus's name has "cnn" or "xsum" in it, and the paper has the system."""
    for name, row in zip(_CORPORA, _TABLE_1.get(system, ()), strict=False):
        if name in corpus.lower():
            return dict(zip(ROUGES, row, strict=True))
    return {}
