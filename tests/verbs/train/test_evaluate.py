import json

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from sumtrace.errors import InputError
from sumtrace.types.reading import Reading
from sumtrace.verbs.saved import load_run
from sumtrace.verbs.train.evaluate import evaluate
from sumtrace.verbs.train.run import train
from sumtrace.verbs.train.settings import Training, Trial
from sumtrace.verbs.train.tables import SystemScores, table_1, table_2

NO_PROBE = Trial(probe=False, references=10, draws=3)


def test_scores_are_rouge_scores_own_in_points():
    sentences = ["The ferries were running late.", "Fog covered the harbour.", "Cafes stayed open."]
    reference = ["Fog in the harbour.", "The ferry runs late."]
    rows = [{"document_sentences": sentences, "reference": reference}]
    corpus = evaluate(rows, "tail-1", Trial(sentences=(2,))).corpora["corpus"]
    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    expected = scorer.score("\n".join(reference), "\n".join(sentences[:2]))
    expected = [100 * score.fmeasure for score in expected.values()]
    found = [cell.score.value for cell in corpus.systems["lead"].rouge.values()]
    assert found == pytest.approx([*expected, np.mean(expected)])
    assert corpus.systems["tail-1"].histogram == pytest.approx([0] * 6 + [0.1, 0.3, 0.3, 0.3])


def test_a_fitted_prior_helps_and_never_sees_the_test_rows(invented):
    rows = invented(70, key_at=0)
    corpus = evaluate(rows, "debiased", NO_PROBE, adapt_to=rows, limit=30).corpora["corpus"]
    plain, adapted = (corpus.systems[name] for name in ("debiased", "debiased+prior"))
    assert (corpus.documents, corpus.sentences) == (30, 1)
    assert adapted.lead_prior > 0.5 > plain.lead_prior
    assert adapted.rouge["mean"].score.low > plain.rouge["mean"].score.high
    with pytest.raises(InputError, match="also being tested"):
        evaluate(rows, "debiased", NO_PROBE, adapt_to=rows)


def test_marks_are_paired_and_the_papers_figures_stand_beside():
    rng = np.random.default_rng(0)
    basic = rng.uniform(10, 50, size=(200, 4))
    noise = rng.normal(size=(200, 4))
    noise -= noise.mean(axis=0)
    runs = {"basic": basic, "shuffling": basic + 1 + noise, "adversarial": basic + 0.5 - noise}
    runs["same"] = basic + noise[::-1]
    rows = table_1("xsum", {name: [SystemScores(each)] for name, each in runs.items()}, 0)
    marks = {name: row.rouge["mean"].marks for name, row in rows.items()}
    assert marks == {"basic": "⇓", "shuffling": "↑", "adversarial": "↑⇓", "same": "⇓"}
    assert [row.rouge["mean"].paper for row in rows.values()] == [10.32, 10.47, 10.61, None]


@pytest.mark.parametrize(
    ("file", "named", "sentences", "printed"),
    [
        ("cnndm_test", None, 3, 31.45),
        ("test-CNN_DailyMail", None, 3, 31.45),
        ("xsum_test", None, 1, 9.96),
        ("news", "xsum", 1, 9.96),
        ("xsum_test", None, 3, None),
        ("cnndm_validation", None, 3, None),
        ("cnndm_validation", "cnndm", 3, None),
        ("xsum", None, 1, None),
        ("latest_cnn_calls", None, 3, None),
    ],
)
def test_the_papers_figures_stand_only_beside_its_split(
    invented, tmp_path, file, named, sentences, printed
):
    (path := tmp_path / f"{file}.jsonl").write_text("\n".join(map(json.dumps, invented(3, 0))))
    found = evaluate({named: path} if named else path, (), Trial(sentences=(sentences,)))
    (corpus,) = found.corpora.values()
    assert corpus.systems["lead"].rouge["mean"].paper == printed


@pytest.mark.parametrize(("split", "printed"), [("test", 9.96), ("validation", None)])
def test_a_hub_corpus_has_the_split_that_was_asked_for(invented, monkeypatch, split, printed):
    rows = [("row", {"document": "A b. C d.", "summary": "C d."})]
    monkeypatch.setattr("sumtrace.reading.corpus.hub_rows", lambda *_: iter(rows))
    found = evaluate("hf/xsum", (), reading=Reading(split=split))
    assert found.corpora["xsum"].systems["lead"].rouge["mean"].paper == printed


def test_subsets_go_by_the_mean_index_of_three_oracle_sentences(labelled):
    texts = [f"a{n} b{n} c{n}" for n in range(20)]
    references = [texts[n : n + 3] for n in reversed(range(15))] + [texts[:2]]
    examples = labelled([{"document_sentences": texts, "reference": r} for r in references])
    first = np.array([[min(example.oracle.picks)] * 4 for example in examples], dtype=float)
    subsets = table_2("corpus", examples, {"lead": [SystemScores(first)]}, 0)
    means = {name: each.systems["lead"].rouge["mean"].score.value for name, each in subsets.items()}
    assert means == {"early": 2, "middle": 7, "late": 12}


@pytest.mark.usefixtures("tiny")
def test_the_command_pools_seeds_probes_and_saves(cli, invented, tmp_path):
    rows, systems = invented(40, key_at=0), []
    for strategy, seed in [("only-position", 0), ("only-position", 1), ("no-position", 0)]:
        folder = tmp_path / f"{strategy}-{seed}"
        train(rows, folder, Training(strategy, "tiny", epochs=1, rounds=0, seed=seed))
        systems += ["--system", f"checkpoint/{folder}"]
    corpus = tmp_path / "test.jsonl"
    corpus.write_text("\n".join(map(json.dumps, invented(40, key_at=None, seed=1))))
    result = cli("evaluate", corpus, *systems, "--out", tmp_path / "run")
    assert result.exit_code == 0 and "Position left in the encoder" in result.stdout
    found = load_run(tmp_path / "run").result.corpora["test"].systems
    assert list(found) == ["lead", "oracle", "only-position", "no-position"]
    assert len(found["only-position"].seed_means) == 2
    assert found["only-position"].probe.accuracy.value > 0.9
    assert found["no-position"].probe.accuracy.value < 0.2
    assert found["no-position"].probe.chance == pytest.approx(0.1)


def test_options_for_each_corpus_must_match_their_number(cli):
    result = cli("evaluate", "a.jsonl", "b.jsonl", *["--sentences", 1] * 3)
    assert result.exit_code == 2 and "3 times for 2 corpora" in result.stderr


def test_stored_summaries_and_functions_are_scored_on_what_they_cover(invented):
    rows = invented(30, key_at=None)
    for number, row in enumerate(rows):
        row["summaries"] = {"lead": row["reference"], "half": row["document_sentences"][:1]}
        if number % 2:
            del row["summaries"]["half"]
    rows[0]["summaries"]["lead"] = ""

    def flaky(text):
        if rows[1]["reference"][0] in text:
            raise TimeoutError
        return text

    corpus = evaluate(rows, flaky).corpora["corpus"]
    documents = {name: row.documents for name, row in corpus.systems.items()}
    assert documents == {"lead": None, "oracle": None, "lead (stored)": 29, "half": 15, "flaky": 29}
    assert corpus.systems["lead (stored)"].rouge["mean"].score.value == 100
    paired = corpus.systems["half"].rouge["mean"].against["lead"]
    assert (paired.low, paired.high) == (0, 0)
    assert {(skip.id, skip.system) for skip in corpus.skipped} == {
        ("d0", "lead (stored)"),
        ("d1", "flaky"),
    }
