import json

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer
from scipy.stats import ttest_rel

from sumtrace.errors import InputError
from sumtrace.metrics.rouge import KINDS
from sumtrace.metrics.settings import Scoring
from sumtrace.verbs.quality.run import quality
from sumtrace.verbs.saved import load_run

WORDS = "Fog kept the morning ferries waiting outside our harbour until noon"


def rows(count=40):
    rng, words = np.random.default_rng(0), WORDS.split()

    def start(most):
        return " ".join(words[: rng.integers(2, most)]) + "."

    return [
        {
            "id": str(number),
            "document": f"{WORDS}. Tickets were refunded.",
            "reference": f"Tickets were refunded.\n{WORDS}.",
            "summaries": {"short": start(8), "long": f"{start(9)}\nTickets sold out."},
        }
        for number in range(count)
    ]


def stock(corpus, system, kind):
    scorer = RougeScorer([kind], use_stemmer=True)
    return [scorer.score(r["reference"], r["summaries"][system])[kind].fmeasure for r in corpus]


def test_the_command_gives_rouge_scores_means(tmp_path, cli, cli_json):
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, rows())))
    found = cli_json("quality", path, "--metric", "rouge", "--out", tmp_path / "run")
    for kind in KINDS:
        score = found["systems"]["long"][kind]
        assert score["value"] == pytest.approx(np.mean(stock(rows(), "long", kind)), abs=1e-9)
        assert score["low"] < score["value"] < score["high"]
    assert load_run(tmp_path / "run").result.model_dump(mode="json") == found
    assert "p (Holm)" in cli("quality", path).stdout


def test_systems_are_compared_on_the_documents_that_both_cover():
    corpus = rows()
    for row in corpus[:10]:
        del row["summaries"]["long"]
    result = quality(corpus)
    (found,) = (each for each in result.comparisons if each.score == "rouge2")
    long, short = (stock(corpus[10:], system, "rouge2") for system in ("long", "short"))
    assert (found.system, found.baseline, found.documents) == ("long", "short", 30)
    assert found.difference.value == pytest.approx(np.mean(long) - np.mean(short))
    assert found.difference.p == pytest.approx(ttest_rel(long, short).pvalue, abs=0.02)


def test_a_baseline_and_a_system_that_is_run():
    result = quality(rows(), "lead-2", scoring=Scoring(baseline="lead-2"))
    assert result.systems["lead-2"].rouge1.value == 1
    assert {each.baseline for each in result.comparisons} == {"lead-2"}
    assert all(each.difference.high < 0 for each in result.comparisons)


def test_what_cannot_be_scored_is_listed():
    corpus = rows(3)
    corpus[0]["summaries"]["short"] = ""
    del corpus[1]["reference"]
    result = quality(corpus)
    listed = {(skip.id, skip.system) for skip in result.skipped}
    assert listed == {("0", "short"), ("1", "short"), ("1", "long")}
    assert result.systems["short"].scored["rouge1"] == 1


@pytest.mark.parametrize(
    ("drop", "scoring", "message"),
    [
        ("reference", Scoring(), "need references"),
        ("summaries", Scoring(), "no usable summary"),
        (None, Scoring(baseline="absent"), "not among the systems"),
        (None, Scoring(("bleu",)), "must be among"),
    ],
)
def test_bad_input(drop, scoring, message):
    corpus = [{key: value for key, value in row.items() if key != drop} for row in rows(2)]
    with pytest.raises(InputError, match=message):
        quality(corpus, scoring=scoring)
