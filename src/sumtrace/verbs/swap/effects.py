"""From what summaries drew on in each order to the effect of order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sumtrace.stats.bootstrap import mean_estimate, two_sided_p
from sumtrace.stats.decisions import FEWEST_UNITS, Decision, decide
from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED, TOO_LITTLE_LEFT
from sumtrace.stats.overlap import jaccard
from sumtrace.types.base import Floats
from sumtrace.types.generation import Usage
from sumtrace.verbs.swap.designs import rotations
from sumtrace.verbs.swap.outcomes import GroupOutcome
from sumtrace.verbs.swap.result import (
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


@dataclass(frozen=True)
class Losses:
    groups: int
    skipped: int  # groups
    unsupported: float  # the share of the other groups' summary sentences that have no source

    @classmethod
    def of(cls, outcomes: Sequence[GroupOutcome], groups: int) -> Self:
        supported = np.concatenate([use.supported for each in outcomes for use in each.orders])
        return cls(groups, groups - len(outcomes), float(1 - supported.mean()))

    @property
    def leave_too_little(self) -> bool:
        return max(self.skipped / self.groups, self.unsupported) > TOO_LITTLE_LEFT

    def notes(self, unit: str) -> Iterator[str]:
        if (share := self.skipped / self.groups) > MOST_SKIPPED:
            yield (
                f"{self.skipped:,} of its {self.groups:,} {unit} ({share:.0%}) are left out, since "
                "in some order the summary failed, was empty or had no source."
            )
        if self.unsupported > MOST_UNSUPPORTED:
            yield f"{self.unsupported:.0%} of its sentences have no source."


def order_effects(
    outcomes: Mapping[str, Sequence[GroupOutcome]],
    usage: Mapping[str, Usage],
    design: Design,
    seed: int,
    groups: int | None = None,
) -> dict[str, SystemSwap]:
    """Estimate each system's effects of order, with Holm's correction across systems.

    `groups` is how many each was given, which is more than its outcomes if some were skipped.
    """
    by_slot = {
        name: np.array([_by_slot(outcome) for outcome in own]) for name, own in outcomes.items()
    }
    shares = [histograms.sum(axis=2) for histograms in by_slot.values()]  # (groups, slots) each
    even, unit = 1 / design.slots, _unit(design.slots)

    def judged(effects: Sequence[Floats]) -> list[Decision]:
        estimates = [mean_estimate(effect, seed, test=True, bounds=_EFFECT) for effect in effects]
        return decide(estimates, [len(effect) for effect in effects], design.margin)

    gaps = [share[:, 0] - share[:, -1] for share in shares]
    ends = judged(gaps)
    middles = judged([(share[:, 1:-1] - even).sum(axis=1) for share in shares])
    systems = {}
    for name, share, effects, end, middle in zip(
        outcomes, shares, gaps, ends, middles, strict=True
    ):
        inner = middle if design.slots > 2 else None
        uneven = any(d.finding in ("above", "below") for d in judged(list(share.T - even)))
        verdict = _verdict(end, inner, uneven)
        needs = [decision.units_needed for decision in (end, middle) if decision.units_needed]
        needed = max(needs) if needs and verdict == "inconclusive" else None
        used = usage.get(name)
        words = _explained(verdict, share.mean(axis=0), design.margin, len(share), needed)
        losses = Losses.of(outcomes[name], groups or len(share))
        caveats = (*(used.notes if used else ()), *losses.notes(unit))
        if verdict == "equivalent" and losses.leave_too_little:
            verdict = "inconclusive"
            words = "The rest show no effect of order, but too much is left out to rule one out."
        whole = effects[[not outcome.cut for outcome in outcomes[name]]]
        uncut = None
        if 0 < len(whole) < len(effects):
            uncut = mean_estimate(whole, seed, test=True, bounds=_EFFECT)
            words += (
                f" On the {len(whole):,} uncut {unit}, the order effect is "
                f"{100 * uncut.value:+.0f} points."
            )
        systems[name] = SystemSwap(
            groups=len(share),
            order_effect=end.estimate,
            uncut_order_effect=uncut,
            middle_effect=inner.estimate if inner else None,
            verdict=verdict,
            explanation=" ".join([*caveats, words]),
            caveats=caveats,
            groups_needed=needed,
            slots=tuple(
                Slot(share=mean_estimate(values, seed, bounds=_SHARE), histogram=tuple(histogram))
                for values, histogram in zip(share.T, by_slot[name].mean(axis=0), strict=True)
            ),
            effects=tuple(effects),
            noise_floor=_noise_floor(outcomes[name], seed),
            paper=(_paper(outcomes[name], 0), _paper(outcomes[name], 1)) if not inner else None,
            usage=used,
        )
    return systems


def _by_slot(outcome: GroupOutcome) -> Floats:
    """Average over the orders into (slots, BINS). Every slot has then held every piece once."""
    orders = zip(outcome.orders, rotations(len(outcome.orders)), strict=True)
    return np.asarray(np.mean([summary.histograms[order] for summary, order in orders], axis=0))


def _verdict(ends: Decision, middle: Decision | None, uneven: bool) -> SwapVerdict:
    """Where the ends and the middle both differ, name the larger effect."""
    shown = [each for each in (ends, middle) if each and each.finding in ("above", "below")]
    if larger := max(shown, key=lambda each: abs(each.estimate.value), default=None):
        if larger is ends:
            return "primacy" if larger.finding == "above" else "recency"
        return "favours_middle" if larger.finding == "above" else "skips_middle"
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
        return f"Order changes a text's share of the summary by less than {100 * margin:g} points."
    if needed is None:
        return "The ends and the middle are even overall, but the slots differ from each other."
    if groups < FEWEST_UNITS:
        return f"A verdict needs at least {FEWEST_UNITS} {unit}, and there are {groups}."
    return f"{groups:,} {unit} neither show nor rule out an effect. About {needed:,} would."


def _noise_floor(outcomes: Sequence[GroupOutcome], seed: int) -> NoiseFloor | None:
    rows = [
        [
            (
                np.abs(first.shares - other.shares).sum() / 2,
                jaccard(first.sentences, other.sentences),
            )
            for first, other in [(outcome.orders[0], outcome.again), outcome.orders[:2]]
        ]
        for outcome in outcomes
        if outcome.again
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


def _paper(outcomes: Sequence[GroupOutcome], piece: int) -> PaperDocument:
    """Run the tests of Appendix F.1. A piece comes first in the order that has its number."""
    pairs = [(outcome.orders[piece], outcome.orders[1 - piece]) for outcome in outcomes]
    histograms = np.array([[s.histograms[piece] for s in pair] for pair in pairs]).sum(axis=0)
    first, second = (tuple(row / (row.sum() or 1)) for row in histograms)
    return PaperDocument(
        sentences=paired_test(np.array([[s.counts[piece] for s in pair] for pair in pairs])),
        position=paired_test(np.array([[s.positions[piece] for s in pair] for pair in pairs])),
        histogram_first=first,
        histogram_second=second,
    )


def paired_test(figures: Floats) -> PairedTest | None:
    """Run Student's test on (pairs, 2), without the pairs that lack a figure."""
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
