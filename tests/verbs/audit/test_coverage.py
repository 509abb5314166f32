import json
import random

import numpy as np
import pytest

import sumtrace
from sumtrace import InputError
from sumtrace.verbs.audit.coverage import origins
from sumtrace.verbs.saved import load_run

CHEAP = {"method": "bigram", "cache": False}
WHO = "otter baker pilot tailor farmer judge nurse miner poet sailor tutor clerk"
DID = "painted sold buried counted repaired weighed hid borrowed washed stacked lost drew"
WHAT = "violins kettles lanterns saddles anchors quilts ladders mirrors drums maps bells oars"


def sentences(number):
    draw = random.Random(number)
    parts = zip(*(draw.sample(words.split(), 9) for words in (WHO, DID, WHAT)), strict=True)
    return [f"The {who} {did} the {what}." for who, did, what in parts]


def corpus(count=24, columns=None, **systems):
    """Each summary and each of the `columns` copies the sentences at its indices."""
    rows = []
    for number in range(count):
        source = sentences(number)
        row = {"id": f"d{number}", "document_sentences": source}
        row["summaries"] = {name: [source[i] for i in at] for name, at in systems.items()}
        rows.append(row | {name: [source[i] for i in at] for name, at in (columns or {}).items()})
    return rows


def coverages(audit):
    return {name: round(system.coverage.value, 3) for name, system in audit.systems.items()}


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    monkeypatch.setattr("sumtrace.reporting.html.run_html", lambda run: "")


@pytest.mark.parametrize("method", ["fast", "bigram"])
@pytest.mark.parametrize("column", ["key_points", "must_cover", "reference"])
def test_a_lost_middle_is_found(column, method):
    rows = corpus(columns={column: (1, 4, 7)}, whole=(1, 4, 7), ends=(1, 7, 8))
    audit = sumtrace.audit(rows, method=method)
    assert coverages(audit) == {"whole": 1, "ends": 0.667}
    whole, ends = audit.systems.values()
    assert [third.value for third in ends.coverage_thirds] == [1, 0, 1]
    assert (ends.key_points.origin, ends.key_points.weakest_third) == (column, "middle")
    assert (ends.key_points.middle_gap.value, ends.key_points.missed) == (pytest.approx(-1), 24)
    assert whole.key_points.weakest_third is None
    assert whole.coverage.low < 1  # no miss in 24 documents does not show that there is none
    assert audit.ranking == ("whole", "ends")
    assert (audit.winner, audit.recommendation[:11]) == ("whole", "Ship whole.")


def test_a_column_comes_before_the_references_and_they_before_the_peers():
    rows = corpus(
        3, {"key_points": (0,), "must_cover": (1,), "reference": (2,)}, a=(0, 1), b=(2,), c=(1, 5)
    )
    found = {o: sumtrace.audit(rows, key_points=o, **CHEAP) for o in (None, "reference", "peers")}
    assert coverages(found[None]) == {"a": 1, "b": 0, "c": 0}
    assert coverages(found["reference"]) == {"a": 0, "b": 1, "c": 0}
    assert coverages(found["peers"]) == {"a": 1, "b": 0, "c": 1}
    assert found["reference"].systems["a"].must_cover.missed.value == 0
    assert sumtrace.audit(rows, key_points="none", **CHEAP).systems["a"].coverage is None


@pytest.mark.parametrize(
    ("origin", "words"),
    [("reference", "no row has a reference"), ("peers", "two systems"), ("per", "takes reference")],
)
def test_an_origin_that_is_not_there_is_refused(origin, words):
    with pytest.raises(InputError, match=words):
        sumtrace.audit(corpus(2, mine=(0,)), key_points=origin, **CHEAP)


def test_key_points_in_late_rows_are_not_passed_over_in_silence(monkeypatch):
    monkeypatch.setattr(origins, "_FIRST_DOCUMENTS", 2)
    rows = corpus(3, {"reference": (0,)}, mine=(0,))
    rows[2]["key_points"] = ["The otter hid."]
    assert any("--key-points key_points" in w for w in sumtrace.audit(rows, **CHEAP).warnings)


def test_a_reference_sentence_with_two_claims_stays_one_whole_point():
    (row,) = corpus(1, mine=(0,))
    first, *_, last = row["document_sentences"]
    row["reference"] = f"{first[:-1]}; {last.lower()}"
    (system,) = sumtrace.audit([row]).systems.values()
    assert system.key_points.points == 1


def test_invented_text_is_no_key_point():
    rows = corpus(4, plain=(0, 4), fanciful=(0, 4), echo=(4, 0))
    for row in rows:
        wrong = row["document_sentences"][7].replace(" the ", " 417 ")
        for name in ("fanciful", "echo"):
            row["summaries"][name] += ["Inflation eased across the eurozone last spring.", wrong]
    assert coverages(sumtrace.audit(rows, key_points="peers")) == {
        "plain": 1,
        "fanciful": 1,
        "echo": 1,
    }


def test_a_spec_draws_points_from_every_piece():
    seen = []

    def first_sentence(text):
        seen.append(text)
        return text.splitlines()[0]

    audit = sumtrace.audit(corpus(2, lead=(0,)), key_points=first_sentence, **CHEAP)
    details = audit.systems["lead"].key_points
    assert (details.origin, details.points) == ("first_sentence", len(seen))
    assert all(details.points_by_third)
    assert details.points - details.missed == 2


def test_a_piece_that_fails_leaves_its_document_without_points():
    last = sentences(0)[-1]
    audit = sumtrace.audit(
        corpus(2, lead=(0,)), key_points=lambda text: "" if last in text else text, **CHEAP
    )
    assert audit.systems["lead"].key_points.documents == 1
    assert [(skip.id, "no key points" in skip.reason) for skip in audit.skipped] == [("d0", True)]


def test_every_point_and_system_has_a_row_and_a_skipped_summary_covers_nothing(tmp_path):
    rows = corpus(2, {"key_points": (0, 8)}, mine=(0,), mute=(0, 8))
    rows[1]["summaries"]["mute"] = ""
    rows[1]["key_points"].append("Inflation eased across the eurozone.")
    audit = sumtrace.audit(rows, points_out=tmp_path / "p.jsonl", out=tmp_path / "run")
    lines = [json.loads(line) for line in (tmp_path / "p.jsonl").read_text().splitlines()]
    assert (
        " ".join(lines[0])
        == "id system point text position kind probability covered contradicted read"
    )
    assert [line["position"] for line in lines[-3:]] == pytest.approx([1 / 18, 17 / 18, None])
    for name, system in audit.systems.items():
        own = [line["covered"] for line in lines if line["system"] == name]
        assert (len(own), np.mean(own)) == (5, pytest.approx(system.coverage.value))
    assert coverages(audit) == {"mine": 0.4, "mute": 0.4}
    saved = next(load_run(tmp_path / "run").documents())
    assert [point.text for point in saved.points] == rows[0]["key_points"]
    assert [each.covered for each in saved.summaries["mine"].covered] == [True, False]
    assert coverages(sumtrace.audit(tmp_path / "run")) == coverages(audit)


def test_no_text_keeps_key_points_out_of_every_file(tmp_path, own_cache):
    rows = corpus(2, mine=(0,))
    for row in rows:
        row["key_points"] = ["The zeppelin was painted"]
    sumtrace.audit(rows, points_out=tmp_path / "p.jsonl", out=tmp_path / "run", keep_text=False)
    files = [p for p in (*tmp_path.rglob("*"), *own_cache.rglob("*")) if p.is_file()]
    assert not [path for path in files if b"zeppelin" in path.read_bytes()]
    assert [point.text for d in load_run(tmp_path / "run").documents() for point in d.points] == [
        "",
        "",
    ]


def test_points_out_never_replaces_the_corpus(cli, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text(text := "\n".join(map(json.dumps, corpus(2, a=(0,), b=(1,)))))
    for target, words in ((path, "that is the corpus"), (tmp_path / "p.csv", "JSON Lines")):
        done = cli("audit", path, "--method", "bigram", "--points-out", target)
        assert (done.exit_code, words in done.stderr) == (2, True)
    assert path.read_text() == text


def test_a_point_needs_two_systems_and_twins_or_repeats_count_once():
    rows = corpus(4, a=(0, 1, 2), twin=(0, 1, 2), other=(2, 8), stutter=(4, 4, 4, 4))
    audit = sumtrace.audit(rows, key_points="peers", **CHEAP)
    assert audit.systems["a"].key_points.points == 4
    assert coverages(audit) == {"a": 1, "twin": 1, "other": 1, "stutter": 0}


STORY = [
    "Nobody minded.",
    "The flood closed the river bridge and the river school for the whole spring.",
    "A heron flew past.",
    "Engineers rebuilt the bridge after the flood with stone from the old school.",
]


@pytest.mark.parametrize("seed", range(3))
def test_the_central_sentences_are_points_wherever_they_stand(seed):
    summaries = {
        "story": [STORY[1], STORY[3]],
        "asides": [STORY[0], STORY[2]],
        "scraps": ["Whole spring.", "Engineers rebuilt."],
    }
    row = {"document_sentences": random.Random(seed).sample(STORY, 4), "summaries": summaries}
    assert coverages(sumtrace.audit([row])) == {"story": 1, "asides": 0, "scraps": 0}


def test_systems_that_are_alike_cannot_outvote_another():
    alone = coverages(sumtrace.audit(corpus(4, a=(0, 1, 2), other=(6, 7, 8)), **CHEAP))
    rows = corpus(4, a=(0, 1, 2), b=(0, 1, 3), c=(0, 2, 3), other=(6, 7, 8))
    assert alone["other"] > 0
    assert alone.items() <= coverages(sumtrace.audit(rows, **CHEAP)).items()


def test_what_more_systems_say_weighs_more():
    rows = corpus(2, a=(0, 1), b=(0, 1, 5), c=(0, 6), d=(0, 7), rare=(3, 4), odd=(3, 8))
    found = coverages(sumtrace.audit(rows, key_points="peers", **CHEAP))
    assert found["c"] > 2 * found["rare"] > 0
