"""Fit the correction and the method's error, and test positions and verdicts against labels.

    python scripts/correction.py --data DATA --held-out FOLDER [--write]

FOLDER is where scripts/fit.py wrote the weights that leave out each domain. Every set is traced by
weights, and judged by a correction, that never saw its domain. --write refits on all domains.
"""

import argparse
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import labelled
import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.spans import link
from sumtrace.attribution.weighing import DRIFT, Drift, labelled_weights, source_weights
from sumtrace.files.atomic import write_text
from sumtrace.sentences.cleaning import split_summary
from sumtrace.sentences.splitting import split_source
from sumtrace.stats.bootstrap import t_interval
from sumtrace.stats.decisions import decide
from sumtrace.stats.positions import positions, spread
from sumtrace.stats.powered import powered_estimate
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Estimate, Floats
from sumtrace.types.settings import Method
from sumtrace.types.text import Document
from sumtrace.verbs.audit.settings import Comparison

TEMPLATES = "evidence_inference_dev"  # no summaries: it bounds the error, and is in no average
USUAL_AUDIT = 100  # documents; the correction must pay for the noise that it adds to so many
DRAWS, LABELS, NEWS, PLANTED = 1000, 30, 500, 0.05
POSITION, MIDDLE = 0, 1
_UNITS = [Drift(strength=1, paraphrase_error=a, doubt_error=1 - a, third_ratio=1) for a in (1, 0)]


@dataclass(frozen=True)
class Placed:
    """A set's summaries. The first three are (documents, 2): POSITION and the MIDDLE third."""

    ids: list[str]
    truth: Floats
    raw: Floats  # NaN where no sentence has a source
    correction: Floats  # at full strength
    exposure: Floats  # (documents, 2): what paraphrase_error and doubt_error multiply

    def figure(self, drift: Drift) -> Floats:
        return self.raw + drift.strength * self.correction

    def error(self, drift: Drift) -> Floats:
        position = self.exposure @ [drift.paraphrase_error, drift.doubt_error]
        return np.outer(position, [1, drift.third_ratio])


def place(documents: Sequence[labelled.Document], attributor: Attributor, copy: bool) -> Placed:
    """Trace each document's human sentences, or with `copy` its labelled sources themselves."""
    language, rows = attributor.method.language, []
    for each in documents:
        source = split_source(Document(each.id, (each.source,)), language)
        copied = tuple(itertools.compress(each.source, each.truth.any(axis=0)))
        summary = split_summary(copied if copy else each.claims, language)
        pairs = Pairs(summary.texts, each.source, tuple(s.speaker for s in source.sentences))
        (found,) = attributor.attribute([pairs])
        handed = link(summary, source, found, language).words
        one, other = (source_weights(pairs, found, handed, unit) for unit in _UNITS)
        sources = [np.flatnonzero(row).tolist() for row in each.truth]
        truth = labelled_weights(each.claims, sources, len(each.source), language)
        row = np.full((4, 2), np.nan)
        row[0] = _figures(truth)
        if one and other:
            row[1:3] = _figures(one.raw), _figures(one.corrected - one.raw)
            row[3] = one.position_error, other.position_error
        rows.append(row)
    return Placed([each.id for each in documents], *np.stack(rows, axis=1))


def _figures(weights: Floats) -> Floats:
    return np.array([weights @ positions(len(weights)), spread(weights, 3)[1]])


def fit(sets: Mapping[str, Placed]) -> Drift:
    """Give each domain the same weight, however many sets it has."""
    domains = [labelled.SETS[name].domain for name in sets]
    weight = np.array([1 / domains.count(domain) for domain in domains])

    def errors(strength: float) -> tuple[Floats, Floats]:
        gaps = [each.raw + strength * each.correction - each.truth for each in sets.values()]
        return np.array([np.nanmean(g, 0) for g in gaps]), np.array([np.nanvar(g, 0) for g in gaps])

    def squared_error(strength: float) -> float:
        means, variances = errors(strength)
        each = means[:, POSITION] ** 2 + variances[:, POSITION] / USUAL_AUDIT
        return float(weight * [name != TEMPLATES for name in sets] @ each)

    strength = min(np.arange(21) / 20, key=squared_error)
    means, variances = errors(strength)
    sampling = variances / [[len(each.ids)] for each in sets.values()]
    exposure = np.array([np.nanmean(each.exposure, axis=0) for each in sets.values()])

    def surprise(figure: int, scales: Floats) -> float:
        variance = sampling[:, figure] + (exposure @ scales) ** 2
        return float(weight @ (np.log(variance) + means[:, figure] ** 2 / variance))

    grid = map(np.array, itertools.product(np.arange(61) / 200, repeat=2))
    scales = min(grid, key=lambda scales: surprise(POSITION, scales))
    ratio = min(np.arange(1, 61) / 20, key=lambda ratio: surprise(MIDDLE, ratio * scales))
    return Drift(
        strength=strength, paraphrase_error=scales[0], doubt_error=scales[1], third_ratio=ratio
    )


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


def power(reference: Placed, system: Placed, drift: Drift, shift: float) -> float:
    """Draw audits from two summarizers' real summaries, tilted so that the labels show `shift`."""
    _, ours, theirs = np.intersect1d(system.ids, reference.ids, return_indices=True)
    true = (system.truth[ours] - reference.truth[theirs])[:, POSITION]
    tilts = np.exp(np.outer(np.linspace(-20, 20, 4001), true))
    tilts /= tilts.sum(axis=1, keepdims=True)
    chances = tilts[np.abs(tilts @ true - shift).argmin()]
    shifts = system.figure(drift)[ours] - reference.figure(drift)[theirs]
    errors = system.error(drift)[ours] - reference.error(drift)[theirs]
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


def table(
    sets: Mapping[str, Placed], copies: Mapping[str, Placed], drifts: Mapping[str, Drift]
) -> Iterator[str]:
    yield "| set | documents | error, raw | corrected | copy's shift | verdict | covered | width |"
    yield "|---" * 8 + "|"
    sizes = []
    for name, human in sets.items():
        drift, copy = drifts[labelled.SETS[name].domain], copies[name]
        raw = np.nanmean(human.raw - human.truth, axis=0)[POSITION]
        better = np.nanmean(human.figure(drift) - human.truth, axis=0)[POSITION]
        shifts = copy.figure(drift) - human.figure(drift)
        errors = copy.error(drift) - human.error(drift)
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
    for name, about in labelled.SETS.items():
        documents = labelled.load(name, given.data)
        attributor = labelled.held_out(
            about.domain, given.held_out, Method(language=about.language)
        )
        sets[name], copies[name] = (place(documents, attributor, copy) for copy in (False, True))
    report(sets, copies, given.write)


def report(sets: Mapping[str, Placed], copies: Mapping[str, Placed], write: bool) -> None:
    drifts = {
        domain: fit({n: each for n, each in sets.items() if labelled.SETS[n].domain != domain})
        for domain in dict.fromkeys(about.domain for about in labelled.SETS.values())
    }
    print(*table(sets, copies, drifts), *drifts.items(), sep="\n")
    news = sets["sourcesum_cnn_reference"], sets["sourcesum_cnn_pegasus"], drifts["news"]
    for shift in (-PLANTED, 0, PLANTED):
        print(
            f"A true shift of {shift:+} on {NEWS} articles is called one: {power(*news, shift):.1%}"
        )
    print("On all domains:", whole := fit(sets))
    if write:
        write_text(DRIFT, whole.model_dump_json(indent=1) + "\n")


if __name__ == "__main__":
    main()
