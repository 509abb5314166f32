"""Fit the method's error in position, and test positions and verdicts against labels.

    python scripts/position_error.py [--data DATA] --held-out FOLDER [--write]

FOLDER is where scripts/fit.py wrote the weights that leave out each domain. Every set is traced by
weights, and judged by an error, that never saw its domain. --write refits on all domains. The table
also tries the correction of near_misses.py, which earns a place only by beating the raw figure.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import labelled
import numpy as np
from near_misses import corrected

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.spans import link
from sumtrace.attribution.weighing import (
    FITTED_ERROR,
    STEEPNESS,
    MethodError,
    labelled_weights,
    source_weights,
)
from sumtrace.stats.bootstrap import t_interval
from sumtrace.stats.decisions import decide
from sumtrace.stats.positions import positions, spread
from sumtrace.stats.powered import powered_estimate
from sumtrace.store.atomic import write_text
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Estimate, Floats
from sumtrace.types.settings import Method
from sumtrace.types.text import Document
from sumtrace.verbs.audit.settings import Comparison

TEMPLATES = "evidence_inference_dev"  # no summaries, so it is in no fit and no average
HELD_WITHIN = 1.645  # standard errors: a set's 90% interval should hold its labels
USUAL_AUDIT = 100  # documents; the correction must pay for the noise that it adds to so many
DRAWS, LABELS, NEWS, PLANTED = 1000, 30, 500, 0.05
POSITION, MIDDLE = 0, 1


@dataclass(frozen=True)
class Placed:
    """A set's summaries. The first three are (documents, 2): POSITION and the MIDDLE third."""

    ids: list[str]
    truth: Floats
    raw: Floats  # NaN where no sentence has a source
    correction: Floats  # at full strength
    paraphrase: Floats  # (documents,)

    def error(self, fitted: MethodError) -> Floats:
        return np.outer(fitted.scale * self.paraphrase**STEEPNESS, [1, fitted.third_ratio])


def place(documents: Sequence[labelled.Document], attributor: Attributor) -> Placed:
    """Trace each document's human sentences."""
    language, rows = attributor.method.language, []
    for each in documents:
        source = split_source(Document(each.id, (each.source,)), language)
        summary = split_summary(each.claims, language)
        pairs = Pairs(summary.texts, each.source, tuple(s.speaker for s in source.sentences))
        (found,) = attributor.attribute([pairs])
        handed = link(summary, source, found, language).words
        weights = source_weights(pairs, found, handed)
        sources = [np.flatnonzero(row).tolist() for row in each.truth]
        truth = labelled_weights(each.claims, sources, len(each.source), language)
        row = np.full((4, 2), np.nan)
        row[0] = _figures(truth)
        if weights:
            moved = (corrected(handed, found.scores.pairs) - handed).sum(axis=0) / handed.sum()
            row[1:3] = _figures(weights.shares), _figures(moved) * weights.paraphrase**2
            row[3] = weights.paraphrase
        rows.append(row)
    truth, raw, correction, paraphrase = np.stack(rows, axis=1)
    return Placed([each.id for each in documents], truth, raw, correction, paraphrase[:, 0])


def copied(documents: Sequence[labelled.Document], language: str) -> Floats:
    """Place a copy of each document's labelled sources. A copy is traced exactly, with no error."""
    rows = []
    for each in documents:
        indices = np.flatnonzero(each.truth.any(axis=0))
        texts, own = [each.source[index] for index in indices], indices[:, None].tolist()
        rows.append(_figures(labelled_weights(texts, own, len(each.source), language)))
    return np.array(rows)


def _figures(weights: Floats) -> Floats:
    return np.array([weights @ positions(len(weights)), spread(weights, 3)[1]])


def fit(sets: Mapping[str, Placed]) -> MethodError:
    """Fit in each domain the error that its sets' intervals need, and take the worst domain's."""
    scales = []
    for domain in {labelled.SETS[name].domain for name in sets}:
        own = [each for name, each in sets.items() if labelled.SETS[name].domain == domain]
        gaps = [each.raw - each.truth for each in own]
        sampling = np.array([np.nanvar(each, axis=0) / len(each) for each in gaps])
        means = np.array([np.nanmean(each, axis=0) for each in gaps])
        needed = np.sqrt(np.maximum((means / HELD_WITHIN) ** 2 - sampling, 0))
        exposure = np.array([np.nanmean(each.paraphrase**STEEPNESS) for each in own])
        scales.append(exposure @ needed / (exposure @ exposure))
    scale, middle = np.max(scales, axis=0)
    return MethodError(scale=round(scale, 3), third_ratio=round(max(1, middle / scale), 2))


def strength(sets: Mapping[str, Placed]) -> float:
    """Find how much of the correction gives the least squared error in an audit of usual size."""

    def squared_error(part: float) -> float:
        gaps = [
            (each.raw + part * each.correction - each.truth)[:, POSITION] for each in sets.values()
        ]
        return sum(np.nanmean(each) ** 2 + np.nanvar(each) / USUAL_AUDIT for each in gaps)

    return min(np.arange(21) / 20, key=squared_error)


def others(sets: Mapping[str, Placed], domain: str | None) -> dict[str, Placed]:
    return {n: s for n, s in sets.items() if n != TEMPLATES and labelled.SETS[n].domain != domain}


def estimate(values: Floats, errors: Floats | float = 0) -> Estimate:
    known = values[~np.isnan(values)]
    error, own = known.std(ddof=1) / len(known) ** 0.5, float(np.nanmean(errors))
    return t_interval(known.mean(), error, len(known), test=True, method_error=own)


def verdict(shifts: Floats, errors: Floats) -> str:
    findings = [
        decide([estimate(shifts[:, k], errors[:, k])], [len(shifts)], margin)[0].finding
        for k, margin in enumerate((Comparison.margin, Comparison.middle_margin))
    ]
    names = {"below": ("earlier", "skips_middle"), "above": ("later", "favours_middle")}
    found = [names[each][k] for k, each in enumerate(findings) if each in names]
    return (
        found[0] if found else "equivalent" if set(findings) == {"equivalent"} else "inconclusive"
    )


def power(reference: Placed, system: Placed, fitted: MethodError, shift: float) -> float:
    """Draw audits from two summarizers' real summaries, tilted so that the labels show `shift`."""
    _, ours, theirs = np.intersect1d(system.ids, reference.ids, return_indices=True)
    true = (system.truth[ours] - reference.truth[theirs])[:, POSITION]
    tilts = np.exp(np.outer(np.linspace(-20, 20, 4001), true))
    tilts /= tilts.sum(axis=1, keepdims=True)
    chances = tilts[np.abs(tilts @ true - shift).argmin()]
    shifts = system.raw[ours] - reference.raw[theirs]
    errors = system.error(fitted)[ours] - reference.error(fitted)[theirs]
    draws = np.random.default_rng(0).choice(len(true), (DRAWS, NEWS), p=chances)
    wanted = ("later",) * (shift >= 0) + ("earlier",) * (shift <= 0)
    return float(np.mean([verdict(shifts[rows], errors[rows]) in wanted for rows in draws]))


def with_labels(placed: Placed) -> tuple[float, float]:
    """Return how often a sample's interval covers the truth, and its width to the labels' own."""
    truth, automatic = placed.truth[:, POSITION], np.nan_to_num(placed.raw[:, POSITION], nan=0.5)
    rng, found = np.random.default_rng(0), []
    for _ in range(DRAWS):
        sample = np.where(rng.permutation(len(truth)) < LABELS, truth, np.nan)
        powered = powered_estimate(automatic, sample)
        found.append(
            (powered.low <= truth.mean() <= powered.high, powered.error, estimate(sample).error)
        )
    covered, error, alone = np.mean(found, axis=0)
    return covered, error / alone


def table(sets: Mapping[str, Placed], copies: Mapping[str, Floats]) -> Iterator[str]:
    yield "| set | documents | error | if corrected | copy's shift | verdict | covered | width |"
    yield "|---" * 8 + "|"
    sizes = []
    for name, human in sets.items():
        rest, copy = others(sets, labelled.SETS[name].domain), copies[name]
        fitted, gaps = fit(rest), human.raw - human.truth
        raw = np.nanmean(gaps[:, POSITION])
        better = np.nanmean((gaps + strength(rest) * human.correction)[:, POSITION])
        shifts, errors = copy - human.raw, human.error(fitted)
        shift = estimate(shifts[:, POSITION], errors[:, POSITION])
        labels = "{:.1%} | {:.2f}".format(*with_labels(human)) if len(human.ids) > 40 else " | "
        yield (
            f"| `{name}` | {len(human.ids)} | {raw:+.3f} | {better:+.3f} | {shift.value:+.3f} "
            f"[{shift.low:+.3f}, {shift.high:+.3f}] | {verdict(shifts, errors)} | {labels} |"
        )
        sizes += [np.abs([raw, better, shift.value])] * (name != TEMPLATES)
    yield "| mean size | | {:.3f} | {:.3f} | {:.3f} | | | |".format(*np.mean(sizes, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--held-out", type=Path, required=True)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    sets, copies = {}, {}
    for name in labelled.SETS if given.write else labelled.at_hand(labelled.SETS, given.data):
        about, documents = labelled.SETS[name], labelled.load(name, given.data)
        attributor = labelled.held_out(
            about.domain, given.held_out, Method(language=about.language)
        )
        sets[name], copies[name] = place(documents, attributor), copied(documents, about.language)
    report(sets, copies, given.write)


def report(sets: Mapping[str, Placed], copies: Mapping[str, Floats], write: bool) -> None:
    print(*table(sets, copies), sep="\n")
    whole = fit(others(sets, None))
    news = sets["sourcesum_cnn_reference"], sets["sourcesum_cnn_pegasus"], whole
    for shift in (-PLANTED, 0, PLANTED):
        print(
            f"A true shift of {shift:+} on {NEWS} articles is called one: {power(*news, shift):.1%}"
        )
    told = {
        name: verdict(copies[name] - each.raw, each.error(whole)) for name, each in sets.items()
    }
    false = [name for name, each in told.items() if each not in ("equivalent", "inconclusive")]
    print(f"On all domains: {whole}, with which the copy gets a verdict on {false}")
    if write:
        write_text(FITTED_ERROR, whole.model_dump_json(indent=1) + "\n")


if __name__ == "__main__":
    main()
