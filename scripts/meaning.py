"""Fit the weights that turn entailment into faithfulness and coverage, and score them.

python scripts/meaning.py --data DATA [--write] [--entailment SPEC]

Each set is scored by weights that were fitted without it. A third of the documents, chosen by their
text, guided the design of the premises, so the figures for faithfulness leave those out.
"""

import argparse
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from labelled_rows import rows_of
from scipy.optimize import minimize
from sklearn.metrics import balanced_accuracy_score, precision_score, recall_score, roc_auc_score

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.spans import link
from sumtrace.coverage.placing import attribute, place
from sumtrace.coverage.scoring import COVERED, PointScorer, ReadSummary, read_point
from sumtrace.entailment.faithfulness import FAITHFUL, faithfulness_jobs
from sumtrace.entailment.fitted import WEIGHTS, Mix, Mixes, mixes
from sumtrace.entailment.premises import Premises
from sumtrace.entailment.reader import DEFAULT, Entailment
from sumtrace.stats.odds import expit
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document, Sentence, Summary

NOTES = Path(__file__).with_name("examples") / "notes.jsonl"
OF_EACH_LABEL, PAIRS = 200, 450  # the most sentences, and pairs of a point and a summary, of a set
STRAYS = 30
ERRORS = 0.2  # the share of unfaithful sentences that the probability assumes
# Each feature, with the sign that its weight must have. 0 is either.
FAITHFUL_BY = {"entailed": 1, "entailed at first": 1, "marked": -1}
FAITHFUL_BY |= {"contradicted at first": -1, "other figure": -1, "doubt": 0, "doubt, length": -1}
FAITHFUL_BY |= {"doubt, absent words": -1}
FAITHFUL_BY |= {"doubt, new words": -1, "doubt, no source": -1, "doubt, source's length": 1}
FALSE_ALARM_BY = {"new words": 1, "length": 0}
COVERED_BY = {"words": 1, "same source": 1, "lacks figure": -1, "entailed": 1}
COVERED_BY |= {"entailed either way": 1, "contradicted": -1, "contradicted both ways": -1}
# SummEdits' false sentences keep closer to their sources than its true ones, as no real errors do.
ONLY_SCORED = ("summedits_dev", "tneval_dev", "pyrxsum_dev", "realsumm_dev")


@dataclass(frozen=True)
class Case:
    label: bool
    features: Mapping[str, float]  # empty where no model was asked
    probability: float  # by the shipped weights
    unread: float  # without the model: support, or the words' probability
    factor: float = 1  # what the rules after the regression leave of the probability
    guided: bool = False

    def scored(self, mix: Mix) -> float:
        return self.factor * mix.probability(self.features) if self.features else self.probability


def _left(found: Any, mix: str) -> float:
    """Return what the rules that follow the regression left of its probability."""
    fitted = getattr(mixes(), mix)
    return found.probability / fitted.probability(found.features) if found.features else 1


def by_hash(items: Sequence[Any]) -> list[Any]:
    return sorted(items, key=lambda each: crc32(repr(each).encode()))


def notes() -> list[dict[str, Any]]:
    return [json.loads(line) for line in NOTES.read_text(encoding="utf-8").splitlines()]


def labelled_sentences(name: str, data: Path) -> Iterator[tuple[str, str, bool]]:
    for row in notes() if name == "notes" else rows_of(name, data):
        if name == "notes":
            for form in ("plain", "terse", "false"):
                yield from ((row["transcript"], f[form], form != "false") for f in row["facts"])
            yield row["transcript"], row["invented"], False
        else:
            own = row.get("sentences") or [s for v in row.get("faithful", {}).values() for s in v]
            yield from ((row["document"], each["text"], each["faithful"]) for each in own)


def meeting_sentences(data: Path) -> Iterator[tuple[str, str, bool]]:
    """Yield people's minutes of long meetings, and inventions on the same subject."""
    invented = NOTES.with_name("inventions.txt").read_text(encoding="utf-8").splitlines()
    for at, row in enumerate(rows_of("ami_train", data)[: 3 * len(invented) // 2 : 3]):
        document = "\n".join(row["document_sentences"])
        minutes = [each["summary_sentence"] for each in row["claims"]]
        true = by_hash([each for each in minutes if len(each.split()) <= 16])[
            :4
        ]  # as short as those
        yield from ((document, each, True) for each in true)
        yield from ((document, each, False) for each in invented[2 * at : 2 * at + 2])


def with_strays(every: list[tuple[str, str, bool]]) -> list[tuple[str, str, bool]]:
    """Pair true sentences with their own source, and with another. Few real errors are so wild."""
    true = [each for each in every if each[2]][:STRAYS]
    moved = zip(true, true[1:] + true[:1], strict=True)
    return true + [(other[0], own[1], False) for own, other in moved if own[0] != other[0]]


def as_summary(texts: Sequence[str]) -> Summary:
    return Summary("", tuple(Sentence(text=text, start=0, end=len(text)) for text in texts))


def faithfulness_cases(name: str, data: Path, model: Entailment, share: float = 1) -> list[Case]:
    if name == "strays":
        sets = (
            labelled_sentences(each, data) for each in ("notes", "ragtruth", "diasumfact_train")
        )
        every = [each for own in sets for each in with_strays(by_hash(sorted(set(own))))]
    elif name == "meetings":
        every = list(meeting_sentences(data))
    else:
        every = by_hash(sorted(set(labelled_sentences(name, data))))
    drawn = [
        x
        for label in (True, False)
        for x in [e for e in every if e[2] == label][: int(share * OF_EACH_LABEL)]
    ]
    attributor, jobs, known = Attributor(), [], []
    for document in sorted({each[0] for each in drawn}):
        own = [each for each in drawn if each[0] == document]
        source, summary = split_source(Document("", (document,))), as_summary([e[1] for e in own])
        (traced,) = attribute([(summary.texts, source)], attributor)
        links, premises = link(summary, source, traced), Premises(source, "en")
        jobs += faithfulness_jobs(summary, traced, links, premises, decides=False)
        guided = name != "notes" and crc32(document[:200].encode()) % 3 == 0
        known += [(e[2], s, guided) for e, s in zip(own, traced.scores.support, strict=True)]
    return [
        Case(label, found.features, found.probability, support, _left(found, "faithful"), guided)
        for (label, support, guided), found in zip(known, model.answer(jobs), strict=True)
    ]


def labelled_points(name: str, data: Path) -> Iterator[tuple[str, str, str, bool]]:
    """Yield (source, summary, point, covered)."""
    for row in notes() if name == "notes" else rows_of(name, data):
        for fact in row.get("facts", ()):
            for form in ("plain", "terse"):
                others = [each[form] for each in row["facts"] if each is not fact]
                for own in ([fact[form]], [fact["false"]] if form == "plain" else []):
                    text = "\n".join(f"- {line}" for line in sorted([*others, *own]))
                    yield row["transcript"], text, fact["point"], own == [fact[form]]
        for system, text in row.get("summaries", {}).items():
            for point, label in zip(row["key_points"], row["covered"][system], strict=True):
                # SummHay has no sources, so its points stand in for one.
                yield row.get("document") or " ".join(row["key_points"]), text, point, label


def coverage_cases(name: str, data: Path, model: Entailment, share: float = 1) -> list[Case]:
    drawn, size = by_hash(list(labelled_points(name, data))), int(share * PAIRS)
    if name == "infolossqa":  # few of its points are missed
        drawn.sort(key=lambda each: each[3])
        drawn = drawn[: size // 3] + drawn[-size // 3 :]
    attributor, jobs, known = Attributor(), [], []
    scorer = PointScorer(attributor.method)
    for document, text, wanted, label in sorted(drawn[:size]):
        source = split_source(Document("", (document,)))
        summary, premises = split_summary(text, "en", source), Premises(source, "en")
        if summary.sentences:
            (traced,) = attribute([(summary.texts, source)], attributor)
            read = ReadSummary.of(summary, traced, link(summary, source, traced), premises)
            ((point,),) = place([([wanted], source)], attributor)
            ((outcome,),) = scorer.score([point], [read], premises)
            unread = [None] * len(summary.sentences)
            jobs.append(read_point(point, outcome, read, unread, premises, decides=False))
            known.append((label, outcome.probability))
    cases = []
    for (label, unread), found in zip(known, model.answer(jobs), strict=True):
        asked = found.features if found.features and "entailed" in found.features else {}
        factor = _left(found, "covered") if asked else 1
        cases.append(Case(label, asked, found.probability, unread, factor))
    return cases


def fit(sets: Sequence[Sequence[Case]], signs: Mapping[str, int], balanced: bool) -> Mix:
    """Fit one regression. Each set weighs the same and, if `balanced`, so do its two labels."""
    rows, labels, weights = [], [], []
    for own in sets:
        share = np.mean([each.label for each in own])
        for each in (case for case in own if case.features and case.factor > 0.99):
            rows.append([1, *(each.features[name] for name in signs)])
            labels.append(each.label)
            weights.append(1 / len(own) / (2 * abs(share - (not each.label)) if balanced else 1))
    x, y, w = np.array(rows), np.array(labels), np.array(weights) / sum(weights)

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        logits, penalised = x @ slopes, np.append(0, slopes[1:])
        value = w @ (np.logaddexp(0, logits) - y * logits) + 3e-4 * penalised @ penalised
        return value, (w * (expit(logits) - y)) @ x + 6e-4 * penalised

    bounds = [(0 if s > 0 else None, 0 if s < 0 else None) for s in (0, *signs.values())]
    best = minimize(loss, np.zeros(x.shape[1]), jac=True, bounds=bounds).x.round(3)
    return Mix(slopes=dict(zip(signs, best[1:], strict=True)), intercept=best[0])


def fit_faithful(sets: Sequence[Sequence[Case]]) -> Mix:
    even = fit(sets, FAITHFUL_BY, balanced=True)
    return Mix(slopes=even.slopes, intercept=round(even.intercept + math.log(1 / ERRORS - 1), 3))


def without(sets: Mapping[str, list[Case]], name: str) -> list[list[Case]]:
    family = name.partition("_")[0]
    return [v for k, v in sets.items() if k not in ONLY_SCORED and not k.startswith(family)]


def report(name: str, cases: Sequence[Case], mix: Mix, threshold: float, of: bool) -> None:
    """Print the figures. Precision and recall are `of` that label, in the sample as drawn."""
    truth, found = np.array([c.label for c in cases]), np.array([c.scored(mix) for c in cases])
    said, unread = found >= threshold, roc_auc_score(truth, [each.unread for each in cases])
    print(
        f"{name}: {len(cases)} cases, {np.mean(truth == of):.0%} {of}; ROC AUC "
        f"{roc_auc_score(truth, found):.3f} (unread {unread:.3f}); "
        f"precision {precision_score(truth == of, said == of):.2f}, "
        f"recall {recall_score(truth == of, said == of):.2f}, "
        f"false alarms {np.mean(said[truth != of] == of):.2f}, "
        f"balanced accuracy {balanced_accuracy_score(truth, said):.2f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--entailment", default=DEFAULT)
    parser.add_argument("--write", action="store_true", help="save the weights")
    parser.add_argument("--share", type=float, default=1, help="of the usual sample, to save time")
    asked = parser.parse_args()
    model = Entailment(asked.entailment, Runtime(), Generation(), cache=True)

    names = (
        "notes",
        "strays",
        "meetings",
        "ragtruth",
        "summedits_dev",
        "diasumfact_train",
        "tneval_dev",
    )
    sentences = {name: faithfulness_cases(name, asked.data, model, asked.share) for name in names}
    for name, own in sentences.items():
        mix = fit_faithful(without(sentences, name))
        report(name, [each for each in own if not each.guided], mix, FAITHFUL, of=False)
    faithful = fit_faithful(without(sentences, "none"))
    alarms = [
        [Case(c.scored(faithful) < FAITHFUL, c.features, 0, 0) for c in own if c.label]
        for own in without(sentences, "none")
    ]

    names = ("notes", "realsumm_train", "infolossqa", "summhay_dev", "pyrxsum_dev", "realsumm_dev")
    points = {name: coverage_cases(name, asked.data, model, asked.share) for name in names}
    for name, own in points.items():
        report(name, own, fit(without(points, name), COVERED_BY, True), COVERED, of=True)
    fitted = Mixes(
        faithful=faithful,
        false_alarm=fit(alarms, FALSE_ALARM_BY, balanced=False),
        covered=fit(without(points, "none"), COVERED_BY, balanced=True),
    )
    print(fitted.model_dump_json())
    if asked.write:
        WEIGHTS.write_text(fitted.model_dump_json(indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
