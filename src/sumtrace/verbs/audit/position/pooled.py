"""Rahimi et al.'s tests. They pool sentences, so their p-values are far too small."""

import warnings

import numpy as np

from sumtrace.types.base import Floats
from sumtrace.verbs.audit.result import Pooled

_BINS = 10
_MOST_EXACT = 2000  # picks; beyond them an exact p-value is slow, and no different


def pooled_tests(system: Floats, baseline: Floats) -> Pooled:
    """From the positions of every picked sentence."""
    from scipy import stats  # slow to import, and `trace` has no use for it

    exact = min(len(system), len(baseline)) <= _MOST_EXACT
    with warnings.catch_warnings(action="ignore"):  # SciPy warns of tiny or constant samples
        ks = stats.ks_2samp(system, baseline, method="auto" if exact else "asymp")
        t = stats.ttest_ind(system, baseline, equal_var=False)
    p, q = _smoothed(system), _smoothed(baseline)
    middle = (p + q) / 2
    return Pooled(
        ks=ks.statistic,
        ks_p=np.nan_to_num(ks.pvalue, nan=1),
        t=t.statistic if np.isfinite(t.statistic) else None,
        t_p=t.pvalue if np.isfinite(t.statistic) else None,
        kl=stats.entropy(p, q),
        js=(stats.entropy(p, middle) + stats.entropy(q, middle)) / 2,
        wasserstein=stats.wasserstein_distance(system, baseline),
    )


def _smoothed(sample: Floats) -> Floats:
    """Half a count in each bin keeps an empty one from making KL infinite."""
    counts = np.histogram(sample, bins=_BINS, range=(0, 1))[0] + 0.5
    shares: Floats = counts / counts.sum()
    return shares
