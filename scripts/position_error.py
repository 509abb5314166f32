"""Fit the bound on the method's error in position, and test verdicts and labels against people's.

    python scripts/position_error.py [--data DATA] [--held-out FOLDER] [--write]

Every set is judged by a bound that was fitted without its domain. FOLDER is where scripts/fit.py
wrote the tracing weights that leave out each domain too. --write saves the bound of all domains.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import labelled
import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.error_bound import FITTED_ERROR, MethodError
from sumtrace.attribution.spans import link
from sumtrace.attribution.weighing import labelled_words, source_weights
from sumtrace.stats.bootstrap import method_reach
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
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.labels.sample import SHEET_SENTENCES
from sumtrace.verbs.audit.position.correction import corrected
from sumtrace.verbs.audit.result import BINS
from sumtrace.verbs.audit.settings import Comparison
from sumtrace.verbs.audit.tally import SentenceLabel, SystemTally, likely_errors, places_of

SETS = [name for name in labelled.SETS if not name.endswith("_train")]
TEMPLATES = "evidence_inference_dev"  # no summaries, so it is in no fit
POSITION, MIDDLE = 0, 2  # among the columns of a position and its thirds
MOVES = {"as written": None, "early": 0, "late": 2 / 3}  # where the sources' third begins
SURE = 1.96  # standard errors
DRAWS, CORPUS, LARGER, WHOLE_DOCUMENTS = 300, 1000, 40, 30


@dataclass(frozen=True)
class TracedClaims:
    """One document. The first two are (claims, source), and count words."""

    handed: Floats
    truth: Floats
    copy: Floats  # (source,) the words of the labelled sources themselves
    risks: tuple[float, float]
    likely_errors: Floats


@dataclass(frozen=True)
class Placed:
    """The summaries of a set that have a source. The first three are (documents, 4)."""

    traced: Floats
    truth: Floats
    copy: Floats
    risks: Floats

    def figures(self, fitted: MethodError, column: int) -> Figures:
        size = None if column == POSITION else 1 / 3
        layers = fitted.layers(self.traced[:, column], self.risks, size)
        return Figures(np.arange(len(layers)), layers)


Trials = Mapping[tuple[str, str], Placed]  # by set and move


def trace(document: labelled.Document, attributor: Attributor) -> TracedClaims:
    language = attributor.method.language
    source = split_source(Document(document.id, (document.source,)), language)
    summary = split_summary(document.claims, language)
    pairs = Pairs(summary.texts, document.source, tuple(s.speaker for s in source.sentences))
    (found,) = attributor.attribute([pairs])
    handed, marked = link(summary, source, found, language).words, document.truth
    weights = source_weights(pairs, found, handed)
    words = labelled_words(document.claims, language) / marked.sum(axis=1)
    copy, used = np.zeros(len(document.source)), np.flatnonzero(marked.any(axis=0))
    copy[used] = labelled_words([document.source[at] for at in used], language)
    risks = weights.risks if weights else (0, 0)
    return TracedClaims(handed, marked * words[:, None], copy, risks, likely_errors(found))


def place(documents: Sequence[TracedClaims], start: float | None) -> Placed:
    """Place each summary, after moving its labelled sources into the third at `start`.

    No method knows where a sentence stands, so the sentences are moved after they are traced.
    """
    rows, documents = [], [each for each in documents if each.handed.any()]
    for each in documents:
        places = positions(len(each.copy))
        if start is not None:
            places = np.where(each.copy > 0, start + places / 3, places)
        weights = each.handed.sum(axis=0), each.truth.sum(axis=0), each.copy
        rows.append([places_of(own[np.argsort(places, kind="stable")]) for own in weights])
    return Placed(*np.stack(rows, axis=1), np.array([each.risks for each in documents]))


def fit(trials: Trials, without: str | None) -> MethodError:
    kept = [
        (move, placed)
        for (name, move), placed in trials.items()
        if name != TEMPLATES and labelled.SETS[name].domain != without
    ]
    position, *thirds = (max(_needed(*each, column) for each in kept) for column in range(4))
    return MethodError(position=round(position, 3), share=round(max(thirds), 3))


def _needed(move: str, placed: Placed, column: int) -> float:
    """Find the least bound that holds a set's error. Of a synthetic one, it holds what is sure."""
    gaps = (placed.truth - placed.traced)[:, column]
    slack = 0 if MOVES[move] is None else SURE * gaps.std(ddof=1) / len(gaps) ** 0.5
    _, pull, drift = placed.figures(MethodError(position=1, share=1), column).values.mean(axis=0)
    below, above = method_reach(pull, drift)
    return max((gaps.mean() - slack) / above, (gaps.mean() + slack) / below)


def _estimator(documents: int) -> Estimator:
    return Estimator(0, np.arange(documents))


def holds(estimate: Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


def copy_against_written(placed: Placed, fitted: MethodError) -> tuple[Estimate, str]:
    """Judge a copy of the labelled sources, which is traced exactly and should get no verdict."""
    shifts, findings = [], []
    for column, margin in ((POSITION, Comparison.margin), (MIDDLE, Comparison.middle_margin)):
        written = placed.figures(fitted, column)
        copy = written.exactly(placed.copy[:, column])
        shifts.append(_estimator(len(written)).difference(copy - written))
        findings.append(decide(shifts[-1:], [len(written)], margin)[0].finding)
    names = {"below": ("earlier", "skips_middle"), "above": ("later", "favours_middle")}
    found = [names[each][k] for k, each in enumerate(findings) if each in names]
    match = "equivalent" if set(findings) == {"equivalent"} else "inconclusive"
    return shifts[0], found[0] if found else match


def bound_table(trials: Trials) -> Iterator[str]:
    yield "| set | documents | error | copy's shift | verdict | error, early | error, late |"
    yield "|---" * 7 + "|"
    held = []
    for name in dict.fromkeys(name for name, _ in trials):
        fitted, errors = fit(trials, labelled.SETS[name].domain), []
        for move, start in MOVES.items():
            placed = trials[name, move]
            share = _estimator(len(placed.risks)).share
            found = [share(placed.figures(fitted, column)) for column in (POSITION, MIDDLE)]
            inside = list(map(holds, found, placed.truth[:, [POSITION, MIDDLE]].mean(axis=0)))
            held += [inside] * (start is not None)
            error = (placed.traced - placed.truth)[:, POSITION].mean()
            errors.append(f"{error:+.3f}" + " (outside)" * (not inside[0]))
        written = trials[name, "as written"]
        shift, verdict = copy_against_written(written, fitted)
        yield (
            f"| `{name}` | {len(written.risks)} | {errors[0]} | {shift.value:+.3f} "
            f"[{shift.low:+.3f}, {shift.high:+.3f}] | {verdict} | {errors[1]} | {errors[2]} |"
        )
    position, middle = np.sum(held, axis=0)
    yield f"Of {len(held)} moved sets, {position} hold the true position and {middle} the middle."


def _sentences(documents: Sequence[TracedClaims]) -> tuple[SystemTally, list[SentenceLabel]]:
    """Tally a corpus, and label every sentence of it."""
    tally, labels = SystemTally(), []
    for number, each in enumerate(documents):
        tally.summaries.add(number, sentences=len(each.truth))
        if each.handed.any():
            shares = each.handed.sum(axis=0) / each.handed.sum()
            position, bins = places_of(shares)[POSITION], spread(shares, BINS)
            tally.placed.add(number, position=position, bins=bins, risks=np.array(each.risks))
        for truth, handed, error in zip(each.truth, each.handed, each.likely_errors, strict=True):
            words, traced = truth.sum() / each.truth.sum(), handed.sum() / (each.handed.sum() or 1)
            own = places_of(truth), traced, places_of(handed), words * error
            labels.append(SentenceLabel(number, words, *own))
    return tally, labels


def label_row(documents: Sequence[TracedClaims]) -> str:
    """Repeat a set until it is a corpus, and draw the sheet's sentences or whole documents."""
    documents = list(documents) * -(-CORPUS // len(documents))
    (tally, labels), estimator = _sentences(documents), _estimator(len(documents))
    truth = np.array([places_of(each.truth.sum(axis=0)) for each in documents])
    traced = np.full(len(documents), 0.5)
    traced[tally.placed.documents] = tally.placed["position"]
    rng, chances, found = np.random.default_rng(0), [each.chance for each in labels], []
    for _ in range(DRAWS):
        drawn = np.argsort(rng.exponential(size=len(labels)) / chances)[:SHEET_SENTENCES]
        tally.labels = [labels[at] for at in drawn]
        figures = corrected(tally, estimator.originals, estimator)
        position, middle = (
            estimator.share(figures.apply(lambda v, k=k: v[..., k])) for k in (0, 2)
        )
        chosen = rng.permutation(len(truth)) < WHOLE_DOCUMENTS
        whole = powered_estimate(traced, np.where(chosen, truth[:, 0], np.nan))
        covered = holds(position, truth[:, 0].mean()), holds(middle, truth[:, 2].mean())
        found.append((*covered, *((each.high - each.low) / 2 for each in (position, whole))))
    sentences = WHOLE_DOCUMENTS * len(labels) / len(documents)
    return "{:.1%} | {:.1%} | ±{:.3f} | ±{:.3f} | {:.0f}".format(*np.mean(found, axis=0), sentences)


def label_table(sets: Mapping[str, Sequence[TracedClaims]]) -> Iterator[str]:
    yield "| set | position held | middle held | interval | with 30 documents | their sentences |"
    yield "|---" * 6 + "|"
    for name, documents in sets.items():
        if len(documents) > LARGER:
            yield f"| `{name}` | {label_row(documents)} |"


def report(sets: Mapping[str, Sequence[TracedClaims]], write: bool) -> None:
    trials = {(n, move): place(sets[n], start) for n in sets for move, start in MOVES.items()}
    whole = fit(trials, None)
    print(*bound_table(trials), f"On all domains: {whole}", sep="\n", flush=True)
    if write:
        write_text(FITTED_ERROR, whole.model_dump_json(indent=1) + "\n")
    print(*label_table(sets), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--held-out", type=Path)
    parser.add_argument("--write", action="store_true")
    given, sets = parser.parse_args(), {}
    for name in SETS if given.write else labelled.at_hand(SETS, given.data):
        about = labelled.SETS[name]
        method = Method(language=about.language)
        attributor = labelled.held_out(about.domain, given.held_out, method)
        sets[name] = [trace(each, attributor) for each in labelled.load(name, given.data)]
    report(sets, given.write)


if __name__ == "__main__":
    main()
