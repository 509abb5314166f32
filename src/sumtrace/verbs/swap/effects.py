"""From what summaries drew on in each order to the effect of order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import mean_estimate, two_sided_p
from sumtrace.stats.decisions import FEWEST_UNITS, Decision, decide
from sumtrace.stats.overlap import jaccard
from sumtrace.stats.positions import positions, spread
from sumtrace.types.base import Floats
from sumtrace.types.generation import Usage
from sumtrace.verbs.swap.designs import rotations
from sumtrace.verbs.swap.result import (
    BINS,
    NoiseFloor,
    PairedTest,
    PaperDocument,
    Slot,
    SwapVerdict,
    SystemSwap,
)
from sumtrace.verbs.swap.settings import Design

_SHARE = (0.0, 1.0)
_EFFECT = (-1.0, 1.0)


@dataclass(frozen=True, slots=True)
class Drawn:
    """What one summary took from each piece of its group, whatever slot the piece was in."""

    histograms: Floats  # (pieces, BINS), by position inside the piece; sums to 1
    counts: Floats  # (pieces,) source sentences drawn on
    positions: Floats  # (pieces,) their mean position; NaN where there are none
    sentences: frozenset[int]

    @property
    def shares(self) -> Floats:
        return np.asarray(self.histograms.sum(axis=1))


@dataclass(frozen=True, slots=True)
class Trial:
    """One system on one group."""

    orders: tuple[Drawn, ...]
    again: Drawn | None  # the first order, run a second time
    cut: bool = False  # whether the system saw only part of any order


def drawn(weights: Floats, sizes: Sequence[int]) -> Drawn:
    """`weights` is (summary, source), over pieces of these sizes laid end to end; not all 0."""
    mass = weights.sum(axis=0) / weights.sum()
    pieces = np.split(mass, np.cumsum(sizes)[:-1])
    return Drawn(
        histograms=np.array([spread(piece, BINS) for piece in pieces]),
        counts=np.array([np.count_nonzero(piece) for piece in pieces], dtype=float),
        positions=np.array(
            [positions(len(p))[p > 0].mean() if p.any() else np.nan for p in pieces]
        ),
        sentences=frozenset(np.flatnonzero(mass).tolist()),
    )


def order_effects(
    trials: Mapping[str, Sequence[Trial]], usage: Mapping[str, Usage], design: Design, seed: int
) -> dict[str, SystemSwap]:
    """Each system's findings, with Holm's correction across systems."""
    by_slot = {name: np.array([_by_slot(trial) for trial in own]) for name, own in trials.items()}
    shares = [histograms.sum(axis=2) for histograms in by_slot.values()]  # (groups, slots) each
    even, unit = 1 / design.slots, _unit(design.slots)

    def judged(effects: Sequence[Floats]) -> list[Decision]:
        estimates = [mean_estimate(effect, seed, test=True, bounds=_EFFECT) for effect in effects]
        return decide(estimates, [len(effect) for effect in effects], design.margin)

    gaps = [share[:, 0] - share[:, -1] for share in shares]
    ends = judged(gaps)
    middles = judged([(share[:, 1:-1] - even).sum(axis=1) for share in shares])
    systems = {}
    for name, share, effects, end, middle in zip(trials, shares, gaps, ends, middles, strict=True):
        inner = middle if design.slots > 2 else None
        uneven = any(d.finding in ("above", "below") for d in judged(list(share.T - even)))
        verdict = _verdict(end, inner, uneven)
        needs = [decision.units_needed for decision in (end, middle) if decision.units_needed]
        needed = max(needs) if needs and verdict == "inconclusive" else None
        used = usage.get(name)
        words = _explained(verdict, share.mean(axis=0), design.margin, len(share), needed)
        whole = effects[[not trial.cut for trial in trials[name]]]
        uncut = None
        if 0 < len(whole) < len(effects):
            uncut = mean_estimate(whole, seed, test=True, bounds=_EFFECT)
            words += f" On the {len(whole):,} uncut {unit}, the order effect is {uncut.value:+.2f}."
        systems[name] = SystemSwap(
            groups=len(share),
            order_effect=end.estimate,
            uncut_order_effect=uncut,
            middle_effect=inner.estimate if inner else None,
            verdict=verdict,
            explanation=" ".join([*(used.notes if used else ()), words]),
            groups_needed=needed,
            slots=tuple(
                Slot(share=mean_estimate(values, seed, bounds=_SHARE), histogram=tuple(histogram))
                for values, histogram in zip(share.T, by_slot[name].mean(axis=0), strict=True)
            ),
            effects=tuple(effects),
            noise_floor=_noise_floor(trials[name], seed),
            paper=(_paper(trials[name], 0), _paper(trials[name], 1)) if not inner else None,
            usage=used,
        )
    return systems


def _by_slot(trial: Trial) -> Floats:
    """(slots, BINS), averaged over the orders. Every slot has then held every piece once."""
    orders = zip(trial.orders, rotations(len(trial.orders)), strict=True)
    return np.asarray(np.mean([summary.histograms[order] for summary, order in orders], axis=0))


def _verdict(ends: Decision, middle: Decision | None, uneven: bool) -> SwapVerdict:
    if ends.finding in ("above", "below"):
        return "primacy" if ends.finding == "above" else "recency"
    if middle and middle.finding in ("above", "below"):
        return "favours_middle" if middle.finding == "above" else "skips_middle"
    if ends.finding != "equivalent":
        return "inconclusive"
    # One inner slot's gain can hide another's loss.
    flat = middle is None or (middle.finding == "equivalent" and not uneven)
    return "equivalent" if flat else "inconclusive"


def _unit(slots: int) -> str:
    return "pairs" if slots == 2 else "groups"


def _explained(
    verdict: SwapVerdict, shares: Floats, margin: float, groups: int, needed: int | None
) -> str:
    unit = _unit(len(shares))
    if verdict in ("primacy", "recency"):
        return (
            f"The same text gets {shares[0]:.0%} of the summary when it comes first, and "
            f"{shares[-1]:.0%} when it comes last."
        )
    if verdict in ("skips_middle", "favours_middle"):
        return (
            f"The same text gets {shares[1:-1].mean():.0%} of the summary in an inner slot, and "
            f"{shares[[0, -1]].mean():.0%} at either end."
        )
    if verdict == "equivalent":
        return f"Order changes a text's share of the summary by less than {margin:g}."
    if needed is None:
        return "The ends and the middle are even overall, but the slots differ from each other."
    if groups < FEWEST_UNITS:
        return f"A verdict needs at least {FEWEST_UNITS} {unit}, and there are {groups}."
    return f"{groups:,} {unit} neither show nor rule out an effect. About {needed:,} would."


def _noise_floor(trials: Sequence[Trial], seed: int) -> NoiseFloor | None:
    rows = [
        [
            (
                np.abs(first.shares - other.shares).sum() / 2,
                jaccard(first.sentences, other.sentences),
            )
            for first, other in [(trial.orders[0], trial.again), trial.orders[:2]]
        ]
        for trial in trials
        if trial.again
    ]
    if not rows:
        return None
    (same, same_overlap), (other, other_overlap) = np.array(rows).transpose(1, 2, 0)
    return NoiseFloor(
        groups=len(rows),
        same_order=mean_estimate(same, seed, bounds=_SHARE),
        other_order=mean_estimate(other, seed, bounds=_SHARE),
        excess=mean_estimate(other - same, seed, test=True, bounds=_EFFECT),
        overlap_same_order=mean_estimate(same_overlap, seed, bounds=_SHARE),
        overlap_other_order=mean_estimate(other_overlap, seed, bounds=_SHARE),
    )


def _paper(trials: Sequence[Trial], piece: int) -> PaperDocument:
    """Appendix F.1. A piece comes first in the order that has its number."""
    pairs = [(trial.orders[piece], trial.orders[1 - piece]) for trial in trials]
    histograms = np.array([[s.histograms[piece] for s in pair] for pair in pairs]).sum(axis=0)
    first, second = (tuple(row / (row.sum() or 1)) for row in histograms)
    return PaperDocument(
        sentences=paired_test(np.array([[s.counts[piece] for s in pair] for pair in pairs])),
        position=paired_test(np.array([[s.positions[piece] for s in pair] for pair in pairs])),
        histogram_first=first,
        histogram_second=second,
    )


def paired_test(figures: Floats) -> PairedTest | None:
    """Student's test on (pairs, 2), without the pairs that lack a figure."""
    figures = figures[~np.isnan(figures).any(axis=1)]
    pairs = len(figures)
    if not pairs:
        return None
    first, second = figures.mean(axis=0)
    p = None
    if pairs > 1:
        error = np.std(figures[:, 1] - figures[:, 0], ddof=1) / np.sqrt(pairs)
        p = two_sided_p(abs(second - first), float(error), pairs)
    return PairedTest(pairs=pairs, first=first, second=second, difference=second - first, p=p)
