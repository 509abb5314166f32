"""Tables 1 and 2 of Xing et al. (2021), from their full test sets, to show beside a run."""

import re

from sumtrace.reading.datasets.presets import preset_named
from sumtrace.verbs.train.result import ROUGES

CNNDM, XSUM = "cnn", "xsum"  # in the name of a corpus that the paper tests on

_TESTED = {("cnndm", 3): CNNDM, ("xsum", 1): XSUM}  # by the corpus and an extract's sentences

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
_SUBSETS = ("early", "middle", "late")
_TABLE_2 = {
    "lead": (49.33, 30.90, 19.80),
    "oracle": (49.51, 47.02, 43.81),
    "basic": (44.30, 31.91, 22.65),
    "no-position": (16.07, 16.88, 18.59),
    "only-position": (48.65, 30.97, 19.70),
    "learned-mixin": (40.45, 31.82, 22.70),
    "shuffling": (42.69, 31.91, 22.99),
    "adversarial": (42.67, 32.18, 22.85),
}


def tested_in_paper(name: str, sentences: int) -> str | None:
    """Return CNNDM or XSUM if `name` says that it is that corpus's test split, as xsum_test does.

    The paper's figures mean nothing beside another split, or extracts of another length.
    """
    corpus, marks = re.subn("test", "", name.lower())
    return _TESTED.get((preset_named(corpus) or "", sentences)) if marks else None


def printed_scores(corpus: str | None, system: str, subset: str | None = None) -> dict[str, float]:
    """Return the paper's ROUGE for `system` on CNNDM or XSUM, if it has any."""
    if subset is not None:
        known = corpus == CNNDM and system in _TABLE_2
        return {"mean": _TABLE_2[system][_SUBSETS.index(subset)]} if known else {}
    rows = dict(zip((CNNDM, XSUM), _TABLE_1.get(system, ()), strict=False))
    return dict(zip(ROUGES, rows.get(corpus or "", ()), strict=False))
