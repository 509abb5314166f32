"""Fit the weights of the calibrated methods on SourceSum (Suhara and Alikaniotis 2024).

    python scripts/fit.py LABELLED_FOLDER --folds FOLDER

The weights from all articles go into the package. Those that leave out each of five folds go into
FOLDER/0 to FOLDER/4, for scripts/accuracy.py. Each fit picks its threshold on inner folds.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import labelled
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from sumtrace.attribution import calibration
from sumtrace.attribution.accurate import second_features, shortlist
from sumtrace.attribution.calibration import AccurateWeights, FastWeights, Logistic, Thresholds
from sumtrace.attribution.correction import corrected
from sumtrace.attribution.features import Named, features, rarity
from sumtrace.attribution.matches import match
from sumtrace.files.atomic import write_text
from sumtrace.files.records import read_records
from sumtrace.types.attribution import Labelled, Pairs
from sumtrace.types.base import Bools, Floats, Ints, Record
from sumtrace.types.settings import Runtime

ENCODERS = {  # model, layers, the id of the vocabulary's first whole word
    "fast": ("Xenova/all-MiniLM-L6-v2", 2, 1996),
    "fast-multilingual": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 4, 0),
}
CROSS_ENCODER = "cross-encoder/stsb-roberta-base"
GATES = ("meaning best", "short source")
TARGETS = np.array([0, 0.1, 0.9, 1])  # by annotators' votes; two make a source
AS_GOOD = 0.002
PADDED_LENGTHS = [(25, 120), (120, 700)]
THRESHOLDS = np.arange(0.3, 0.71, 0.05).round(2)


@dataclass(frozen=True)
class Case:
    """One labelled sentence against its article, as written or padded."""

    row: Labelled
    file: str
    padded: bool
    votes: Ints
    pairs: Named  # each (source,)
    rows: Named  # each (2,): the labelled sentence, then one from an unrelated article

    @property
    def truth(self) -> Bools:
        return self.votes >= 2

    @property
    def weight(self) -> float:
        """XSum has a quarter of the rows of CNN/DM, and each row is padded twice."""
        return (2 if "xsum" in self.file else 1) * (0.5 if self.padded else 1)


Predict = Callable[[Case], Floats]


def read_cases(folder: Path, name: str, runtime: Runtime) -> Iterator[Case]:
    model, layers, first_word = ENCODERS[name]
    encoder = labelled.RememberingEncoder(model, layers, runtime)
    articles = defaultdict(list)
    for file in labelled.SOURCESUM:
        votes = (raw["votes"] for _, raw in read_records(folder / f"{file}.jsonl.gz"))
        for row, row_votes in zip(labelled.load(folder, file), votes, strict=True):
            articles[row.article].append((row, file, np.minimum(row_votes, 3)))
    firsts = [members[0][0] for members in articles.values()]
    encoder.encode(sorted({text for row in firsts for text in row.source}))
    neighbours, rng = labelled.Neighbours(firsts), np.random.default_rng(0)
    for first, members in zip(firsts, articles.values(), strict=True):
        for length in [0, *(int(np.exp(rng.uniform(*np.log(ends)))) for ends in PADDED_LENGTHS)]:
            long = neighbours.padded(first, length)
            texts = [
                t for row, *_ in members for t in (row.sentence, neighbours.stranger(long, rng))
            ]
            weigh = partial(rarity, first_word=first_word)
            known = features(next(match([Pairs(tuple(texts), long.source)], encoder, weigh)))
            for j, (row, file, votes) in enumerate(members):
                yield Case(
                    row,
                    file,
                    length > 0,
                    np.pad(votes, (0, len(long.source) - len(votes))),
                    {key: value[2 * j] for key, value in known.pairs.items()},
                    {key: value[2 * j : 2 * j + 2] for key, value in known.rows.items()},
                )


def regress(
    examples: Sequence[Named], targets: Floats, weights: Floats, gates: tuple[str, ...] = ()
) -> Logistic:
    """A ridge logistic regression on standardized terms, given back in the features' own units."""
    columns = {name: np.concatenate([each[name] for each in examples]) for name in examples[0]}
    plain = np.column_stack(list(columns.values())).astype(np.float64)
    terms = np.hstack([plain, *(plain * columns[gate][:, None] for gate in gates)])
    mean, scale = terms.mean(axis=0), terms.std(axis=0) + 1e-6
    both = np.r_[weights * targets, weights * (1 - targets)]  # a soft target is two examples
    index, label = np.flatnonzero(both) % len(terms), np.flatnonzero(both) < len(terms)
    model = LogisticRegression(C=0.03 if gates else 1, solver="newton-cholesky")
    model.fit(((terms - mean) / scale)[index], label, both[both > 0])
    slopes = (model.coef_[0] / scale).round(6)
    by_feature = slopes.reshape(1 + len(gates), -1).T.tolist()
    intercept = round(float(model.intercept_[0] - slopes @ mean), 6)
    return Logistic(
        gates=gates, slopes=dict(zip(columns, by_feature, strict=True)), intercept=intercept
    )


def fit_pairs(cases: Sequence[Case]) -> Logistic:
    """The far tail of a padded source is sampled, and weighted up to match."""
    rng = np.random.default_rng(0)
    examples, targets, weights = [], [], []
    for case in cases:
        chance = np.where(case.votes > 0, 1, np.minimum(1, 8 / np.exp(case.pairs["rank"])))
        kept = rng.random(len(chance)) < chance
        examples.append({name: value[kept] for name, value in case.pairs.items()})
        targets.append(TARGETS[case.votes[kept]])
        weights.append(case.weight / chance[kept])
    return regress(examples, np.concatenate(targets), np.concatenate(weights), GATES)


def fit_support(cases: Sequence[Case]) -> tuple[Logistic, float]:
    """The threshold makes the worst rate of mistakes, of either kind in any file, the least."""
    weights = np.repeat([case.weight for case in cases], 2)
    model = regress([case.rows for case in cases], np.tile([1, 0], len(cases)), weights)
    files = defaultdict(list)
    for case in cases:
        files[case.file].append(expit(model.logits(case.rows)))

    def worst(bar: float) -> float:
        flagged = np.array([np.mean(np.array(rows) < bar, axis=0) for rows in files.values()])
        return max(flagged[:, 0].max(), 1 - flagged[:, 1].min())

    return model, float(min(np.arange(0.05, 0.95, 0.05).round(2), key=worst))


def choose_limits(
    cases: Sequence[Case], train: Callable[[Sequence[Case]], Predict], support: float
) -> Thresholds:
    """The threshold with the best F1, and the correction's error at it, from held-out folds."""
    groups = defaultdict(list)
    for k in {labelled.fold(case.row) for case in cases}:
        predict = train([case for case in cases if labelled.fold(case.row) != k])
        for case in cases:
            if labelled.fold(case.row) == k:
                groups[case.file, case.padded].append((predict(case), case.truth))

    def f1(threshold: float) -> float:
        written = [group for (_, padded), group in groups.items() if not padded]
        return np.mean([np.mean([_f1(_picks(p, threshold), y) for p, y in g]) for g in written])

    # F1 is flat near its top, so the most precise threshold that is about as good is taken.
    scores = np.array([f1(threshold) for threshold in THRESHOLDS])
    threshold = float(THRESHOLDS[scores >= scores.max() - AS_GOOD].max())
    wanted, made = np.transpose([_corrections(group, threshold) for group in groups.values()])
    spread = round(float(np.linalg.norm(wanted - made) / np.linalg.norm(made)), 2)
    return Thresholds(threshold=threshold, support=support, spread=spread)


def _picks(probabilities: Floats, threshold: float) -> Bools:
    return probabilities >= threshold * probabilities.max()


def _f1(picks: Bools, truth: Bools) -> float:
    return 2 * (picks & truth).sum() / (picks.sum() + truth.sum())


def _corrections(group: list[tuple[Floats, Bools]], threshold: float) -> tuple[float, float]:
    """The weight that the labels call for moving onto true sources, and the weight moved."""
    wanted = raw = made = 0.0
    for probabilities, truth in group:
        picks = _picks(probabilities, threshold)
        wanted, raw = wanted + 1, raw + truth[picks].mean()
        made += corrected(picks[None] / picks.sum(), probabilities[None])[0] @ truth
    return (wanted - raw) / len(group), (made - raw) / len(group)


def fit_fast(cases: Sequence[Case], name: str) -> FastWeights:
    def train(some: Sequence[Case]) -> Predict:
        model = fit_pairs(some)
        return lambda case: expit(model.logits(case.pairs))

    support, bar = fit_support(cases)
    return FastWeights(
        **dict(zip(("model", "layers", "first_word"), ENCODERS[name], strict=True)),
        pairs=fit_pairs(cases),
        support=support,
        limits=choose_limits(cases, train, bar),
    )


def fit_accurate(
    cases: Sequence[Case], fast: FastWeights, model: labelled.RememberingCrossEncoder
) -> AccurateWeights:
    """The second stage has few weights and no feature of length: the references are enough."""
    written = [case for case in cases if not case.padded and "reference" in case.file]
    firsts = [np.minimum(expit(fast.pairs.logits(case.pairs)), 0.9999)[None] for case in written]
    lists = [shortlist(first) for first in firsts]
    asked = [
        (case.row.sentence, case.row.source[i])
        for case, listed in zip(written, lists, strict=True)
        for i in np.flatnonzero(listed)
    ]
    answers = np.split(model.logits(asked), np.cumsum([listed.sum() for listed in lists])[:-1])
    seconds = {
        case.row.id: (first[0], listed[0], second_features(first, listed, answer))
        for case, first, listed, answer in zip(written, firsts, lists, answers, strict=True)
    }

    def fit(some: Sequence[Case]) -> Logistic:
        votes = [case.votes[seconds[case.row.id][1]] for case in some]
        weights = np.repeat([case.weight for case in some], [len(each) for each in votes])
        return regress(
            [seconds[c.row.id][2] for c in some], TARGETS[np.concatenate(votes)], weights
        )

    def predict(second: Logistic, case: Case) -> Floats:
        first, listed, known = seconds[case.row.id]
        combined = first.copy()
        combined[listed] = expit(second.logits(known))
        return combined

    limits = choose_limits(written, lambda some: partial(predict, fit(some)), fast.limits.support)
    # Without padded cases of its own, it is not known to be better calibrated than `fast`.
    limits = limits.model_copy(update={"spread": max(limits.spread, fast.limits.spread)})
    return AccurateWeights(model=model.model.name, pairs=fit(written), limits=limits)


def save(weights: Record, path: Path) -> None:
    write_text(path, weights.model_dump_json(indent=1) + "\n")
    print(path, weights.limits, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--folds", type=Path, help="Also write the weights of each fold here.")
    parser.add_argument("--weights", choices=[*ENCODERS, "accurate"], default="accurate")
    parser.add_argument("--cross-encoder", default=CROSS_ENCODER)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    runtime = replace(Runtime(), threads=args.threads)
    name = "fast" if args.weights == "accurate" else args.weights
    cases = list(read_cases(args.labelled, name, runtime))
    jobs = {calibration.FOLDER: cases}
    for k in range(labelled.FOLDS if args.folds else 0):
        jobs[args.folds / str(k)] = [case for case in cases if labelled.fold(case.row) != k]
    for folder, training in jobs.items():
        fast = fit_fast(training, name)
        save(fast, folder / f"{name}.json")
        if args.weights == "accurate":
            model = labelled.RememberingCrossEncoder(args.cross_encoder, runtime)
            save(fit_accurate(training, fast, model), folder / "accurate.json")


if __name__ == "__main__":
    main()
