"""Rahimi et al.'s tests. They pool sentences, so their p-values are far too small."""

import warnings

import numpy as np
from scipy.special import kolmogorov, rel_entr, stdtr

from sumtrace.types.base import Floats
from sumtrace.verbs.audit.result import Pooled

_BINS = 10
_MOST_EXACT = 2000  # picks; beyond them an exact p-value is slow, and no different


def pooled_tests(system: Floats, baseline: Floats) -> Pooled:
    """From the positions of every picked sentence.

    These are the tests of `scipy.stats`, whose import takes as long as tracing a hundred articles.
    """
    places = np.sort(np.concatenate([system, baseline]))
    ours, theirs = (np.sort(x).searchsorted(places, "right") / len(x) for x in (system, baseline))
    apart = np.abs(ours - theirs)
    t, t_p = _welch(system, baseline)
    p, q = _smoothed(system), _smoothed(baseline)
    middle = (p + q) / 2
    return Pooled(
        ks=apart.max(),
        ks_p=_ks_p(system, baseline, apart.max()),
        t=t,
        t_p=t_p,
        kl=rel_entr(p, q).sum(),
        js=(rel_entr(p, middle).sum() + rel_entr(q, middle).sum()) / 2,
        wasserstein=apart[:-1] @ np.diff(places),
    )


def _ks_p(system: Floats, baseline: Floats, distance: float) -> float:
    if min(len(system), len(baseline)) <= _MOST_EXACT:
        from scipy.stats import ks_2samp

        with warnings.catch_warnings(action="ignore"):  # SciPy warns of tiny or constant samples
            return float(np.nan_to_num(ks_2samp(system, baseline).pvalue, nan=1))
    size = len(system) * len(baseline) / (len(system) + len(baseline))
    x = distance * np.sqrt(size)
    return float(kolmogorov(x + 1 / (6 * np.sqrt(size)) + (x - 1) / (4 * size)))  # Vrbik 2018


def _welch(system: Floats, baseline: Floats) -> tuple[float, float] | tuple[None, None]:
    sizes = np.array([len(system), len(baseline)])
    if sizes.min() < 2 or not (np.ptp(system) or np.ptp(baseline)):
        return None, None
    variances = np.array([system.var(ddof=1), baseline.var(ddof=1)]) / sizes
    t = (system.mean() - baseline.mean()) / np.sqrt(variances.sum())
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    return float(t), float(2 * stdtr(freedom, -abs(t)))


def _smoothed(sample: Floats) -> Floats:
    """Half a count in each bin keeps an empty one from making KL infinite."""
    counts = np.histogram(sample, bins=_BINS, range=(0, 1))[0] + 0.5
    shares: Floats = counts / counts.sum()
    return shares
