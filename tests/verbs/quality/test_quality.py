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
    assert "Paired tests" in cli("quality", path).stdout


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


class Own:
    def __init__(self, scores):
        self.scores = scores

    def score(self, cases):
        return [self.scores(summary) for _, _, summary in cases]


def test_a_users_metric_is_scored_compared_and_shown(tmp_path):
    metric = Own(lambda summary: {"letters": np.int64(len(summary.text))})
    result = quality(rows(), scoring=Scoring(("rouge", metric)), out=tmp_path)
    expected = np.mean([len(row["summaries"]["long"]) for row in rows()])
    assert result.systems["long"].letters.value == pytest.approx(expected)
    assert result.scores == (*KINDS, "letters")
    assert result.comparisons[-1].difference.low > 1
    assert "letters" in (tmp_path / "report.html").read_text()
    assert load_run(tmp_path).result == result


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (0.5, "must return a dict"),
        ({"mine": float("nan")}, "gave nan as mine of document 0"),
        ({"words": 3}, "cannot name a score 'words'"),
        ({"rouge1": 0.5}, "cannot name a score 'rouge1'"),
    ],
)
def test_a_users_metric_that_cannot_be_right_is_refused(scores, message):
    with pytest.raises(InputError, match=message):
        quality(rows(2), scoring=Scoring(("rouge", Own(lambda _: scores))))


def test_citation_markers_stay_out_of_rouge():
    summary = "Tickets were refunded [2]. Fog kept the ferries waiting.[1][3]"
    reference = "Tickets were refunded. Fog kept the ferries waiting."
    corpus = [{"document": WORDS, "reference": reference, "summaries": {"cites": summary}}]
    assert quality(corpus).systems["cites"].rouge2.value == 1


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
