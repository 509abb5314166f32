import csv
import json

import numpy as np
import pytest

import sumtrace
from sumtrace.errors import InputError
from sumtrace.reporting.outline import outline
from sumtrace.verbs.reproduce.rahimi import run as rahimi_run
from sumtrace.verbs.reproduce.result import Judgement
from sumtrace.verbs.reproduce.run import reproduce

WORDS = [a + b + c for a in ("ka", "lo", "mi", "ru", "te") for b in "bdgnpz" for c in "aeiou"]


def corpus(count, reference, **summaries):
    """Invented documents of nine sentences. Each summary copies those at the given indices."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(count):
        drawn = rng.permutation(WORDS)[:54].reshape(9, 6)
        texts = [f"The {' '.join(words)}." for words in drawn]
        stored = {name: [texts[i] for i in picks] for name, picks in summaries.items()}
        copied = [texts[i] for i in reference]
        rows.append({"document_sentences": texts, "reference": copied, "summaries": stored})
    return rows


def outcomes(result):
    return {c.name: (c.outcome, c.corrected and c.corrected.outcome) for c in result.claims}


def table(out, number):
    text = (out / "tables" / f"table{number}.csv").read_text("utf-8-sig")
    return {(row["corpus"], row["system"]): row for row in csv.DictReader(text.splitlines())}


def test_claims_follow_the_summaries_and_printed_figures_stand_beside(tmp_path):
    asked = []

    def last_lines(text):
        asked.append(text)
        return "The" + text.rpartition("The")[2]

    several = corpus(22, [1, 4, 7], skipper=[0, 8])
    for row in several:
        texts = row.pop("document_sentences")
        row["documents"] = [" ".join(texts[:4]), " ".join(texts[4:])]
    corpora = {
        "xsum": corpus(42, [0, 1]),
        "arxiv": corpus(22, [4], skipper=[0]),
        "govreport": corpus(22, [4], skipper=[4]),
        "multinews": several,
    }
    systems = {"mine": last_lines, "first": "lead-1"}
    result = reproduce("rahimi", corpora, systems, method="bigram", out=tmp_path)
    found = outcomes(result)
    assert found["later"] == ("held", "held")  # although Lead, which is no language model, is not
    assert found["order changes how much"] == ("held", "held")
    assert found["not lost in the middle"] == ("did not hold", "did not hold")
    assert found["cross-encoder"] == found["quality"] == ("cannot be told", None)
    assert len(asked) == len(set(asked))
    assert sumtrace.load(tmp_path) == result

    positions = table(tmp_path, 2)
    assert float(positions["xsum", "mine"]["shift"]) == pytest.approx(7.5 / 9)
    assert float(positions["xsum", "Phi-3 (printed)"]["shift"]) == 0.095
    assert float(table(tmp_path, 3)["xsum", "mine"]["diff"]) == 1
    assert float(table(tmp_path, 5)["govreport", "skipper"]["KS"]) == 0
    assert float(table(tmp_path, 6)["multinews", "skipper"]["Jaccard"]) == 1
    drawn = sorted(path.stem for path in (tmp_path / "figures").iterdir())
    assert drawn == [f"figure{number}" for number in range(2, 8)]


def test_a_model_like_the_references_refutes_the_shift_and_few_documents_tell_nothing(tmp_path):
    rows = corpus(30, [1, 4], twin=[1, 4])
    whole, few = (
        reproduce("rahimi", {"cnndm": rows}, method="bigram", limit=n, out=tmp_path / str(n))
        for n in (30, 5)
    )
    assert outcomes(whole)["later"] == ("did not hold", "did not hold")
    assert outcomes(whole)["no U shape"] == ("held", "held")
    assert {claim.outcome for claim in few.claims} == {"cannot be told"}


@pytest.mark.parametrize(
    ("model", "outcome"), [("FacebookAI/roberta-large", "held"), ("MiniLM", "cannot be told")]
)
def test_a_score_is_judged_only_on_the_papers_scale(tmp_path, monkeypatch, model, outcome):
    class High:
        signature = f"{model}@abc|layer 17|float32"

        def score(self, cases):
            return [{"bertscore": 0.9 + n / 1000} for n, _ in enumerate(cases)]

    monkeypatch.setattr("sumtrace.metrics.bertscore.BertScore", lambda setup: High())
    corpora, scoring = {"cnndm": corpus(20, [1], twin=[1])}, sumtrace.Scoring(("bertscore",))
    found = outcomes(reproduce("rahimi", corpora, method="bigram", quality=scoring, out=tmp_path))
    assert (found["quality"][0], found["judged quality"][0]) == (outcome, "cannot be told")
    assert float(table(tmp_path, 8)["cnndm", "twin"]["ROUGE_1"]) == 100


def test_a_model_that_takes_both_ends_of_papers_strays_further(tmp_path):
    corpora = {"arxiv": corpus(20, [4], mine=[0, 8]), "govreport": corpus(20, [4], mine=[4])}
    result = reproduce("rahimi", corpora, method="bigram", out=tmp_path)
    assert outcomes(result)["document type"][0] == "held"


def test_a_disputed_claim_is_not_counted_and_overwriting_leaves_no_stale_file(tmp_path):
    first = {"cnndm": corpus(20, [4], mine=[0]), "arxiv": corpus(2, [4], mine=[0])}
    reproduce("rahimi", first, method="bigram", out=tmp_path)
    (tmp_path / "runs" / "arxiv" / "notes.txt").write_text("mine")
    result = reproduce(
        "rahimi", {"cnndm": first["cnndm"]}, method="fast", out=tmp_path, overwrite=True
    )
    assert {path.name for path in (tmp_path / "runs").iterdir()} == {"cnndm", "arxiv"}
    assert [path.name for path in (tmp_path / "runs" / "arxiv").iterdir()] == ["notes.txt"]
    assert not [*tmp_path.glob("*/table5.*"), *tmp_path.glob("*/figure5.*")]

    later = next(claim for claim in result.claims if claim.name == "later")
    doubt = Judgement(outcome="cannot be told", evidence="Open.")
    page = outline(
        result.model_copy(update={"claims": (later.model_copy(update={"corrected": doubt}),)})
    )
    assert later.outcome == "did not hold"
    assert "0 did not" in page.headline and "On 1 more, the two measures" in page.headline


def test_the_command_scores_labelled_sets_and_says_its_time_first(cli, tmp_path):
    rows = [
        {**row, "summary_sentence": row["reference"][0], "sources": [2]} for row in corpus(3, [2])
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = ["--corpus", f"sourcesum_xsum_reference={tmp_path}/labels.jsonl", "--method", "bigram"]
    dry = cli("reproduce", "rahimi", *flags, "--dry-run", "--out", tmp_path / "run")
    assert "would take about 1 second" in dry.stdout and not (tmp_path / "run").exists()
    done = cli("reproduce", "rahimi", *flags, "--out", tmp_path / "run")
    assert done.stderr.index("This will take about") < done.stderr.index("Scoring")
    assert "Of 10 claims by Rahimi et al., 0 held" in done.stdout
    rows = table(tmp_path / "run", 1)
    precision = {system: float(row["precision"]) for (_, system), row in rows.items()}
    assert (precision["bigram"], precision["bigram (printed)"]) == (1, 0.5)


def test_the_papers_method_and_its_prompts_are_the_default(monkeypatch, tmp_path):
    class Stop(Exception):
        pass

    def audit(corpus, systems, *, method, generation, **others):
        raise Stop(method.name, generation.prompt)

    monkeypatch.setattr(rahimi_run.Rahimi, "steps", lambda self: [])
    monkeypatch.setattr(rahimi_run, "audit", audit)
    with pytest.raises(Stop) as caught:
        reproduce("rahimi", {"samsum": corpus(2, [0])}, "lead", out=tmp_path)
    assert caught.value.args == ("paper", "samsum")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give a --system"),
        (["--corpus", "news.jsonl"], "Write NAME=PATH"),
        (["--corpus", "cnndm="], "write NAME=PATH"),
        (["--corpus", "news"], "cannot be fetched by name"),
        (["--corpus", "xsum=a.jsonl", "--corpus", "xsum=b.jsonl"], "Two corpora are named xsum"),
        (["--corpus", "xsum=missing.jsonl"], "missing.jsonl"),
        (["--epochs", 2], "trains nothing"),
    ],
)
def test_bad_flags_are_refused(cli, tmp_path, flags, message):
    done = cli("reproduce", "rahimi", *flags, "--out", tmp_path)
    assert done.exit_code == 2 and message in done.stderr


def test_a_corpus_needs_references(tmp_path):
    with pytest.raises(InputError, match="--reference-column"):
        reproduce("rahimi", {"xsum": [{"document": "One. Two."}]}, "lead", out=tmp_path)


def test_a_warning_names_its_corpus(tmp_path):
    rows = corpus(3, [0], model=[1])
    corpora = {"cnndm": rows, "xsum": [*rows, rows[0]]}
    result = reproduce("rahimi", corpora, method="bigram", out=tmp_path)
    copies = [warning for warning in result.warnings if "near copies" in warning]
    assert [warning.partition(":")[0] for warning in copies] == ["xsum"]
