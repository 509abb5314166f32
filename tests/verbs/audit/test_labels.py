import csv
import json

import pytest

import sumtrace
from sumtrace import InputError


@pytest.fixture
def rows(copying):
    return copying(60, reference=lambda rng: rng.sample(range(6), 2), mine=lambda rng: [2, 3])


def labelled(rows, moved=0):
    """Labels by which `mine` really draws from `moved` sentences later than its words suggest."""
    return [
        {"id": row["id"], "system": name, "sentence": at, "sources": [source.index(text) + by]}
        for row in rows
        for source in [row["document_sentences"]]
        for name, texts, by in [
            ("reference", row["reference"], 0),
            ("mine", row["summaries"]["mine"], moved),
        ]
        for at, text in enumerate(texts)
    ]


def audit(rows, **options):
    return sumtrace.audit(rows, method="bigram", **options)


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_labels_overrule_a_method_that_is_wrong(rows):
    plain, result = audit(rows), audit(rows, labels=labelled(rows[:30], moved=6))
    before, after = plain.systems["mine"], result.systems["mine"]
    assert (after.verdict, after.labelled, after.caveats) == ("later", 30, ())
    assert after.position.value == pytest.approx(9 / 12)
    assert after.shift.low < before.shift.value + 0.5 < after.shift.high
    assert after.thirds == pytest.approx((0, 0, 1), abs=1e-6)
    assert after.raw_shift == before.raw_shift
    assert "labels on 120 sentences" in after.explanation
    assert set(result.label_sample) <= {row["id"] for row in rows[30:]}


def test_labels_count_a_summary_that_the_method_could_not_place(rows):
    labels = labelled(rows)
    for row in rows[:30]:
        row["summaries"]["mine"] = ["Parliament abolished inheritance tax.", "Bankers wept."]
    for label in labels[:120]:
        label["sources"] = [11] if label["system"] == "mine" else label["sources"]
    found = sumtrace.audit(rows, labels=labels).systems["mine"]
    assert found.position.value == pytest.approx((3 + 11.5) / 24)


def test_labelled_words_have_weight(copying):
    rows = copying(5, mine=[0, 11])
    for row in rows:
        row["summaries"]["mine"] = ["Otter baker comet seen.", "Quarry."]
    labels = [
        {"id": row["id"], "system": "mine", "sentence": at, "sources": sources}
        for row in rows
        for at, sources in enumerate([[0, 2], [11]])
    ]
    position = audit(rows, labels=labels).systems["mine"].position
    assert position.value == pytest.approx((4 * 1.5 + 11.5) / 5 / 12)


def test_too_few_labels_say_how_many_more(rows):
    system = audit(rows, labels=labelled(rows[:8], moved=6)).systems["mine"]
    assert (system.verdict, system.labels_needed) == ("inconclusive", 20)
    assert "only 8 have any. Label about 20 more sentences" in system.explanation
    assert "Labels do not correct" in audit(rows, labels=labelled(rows[:2])).warnings[-1]


def test_a_later_answer_replaces_an_earlier_one(rows):
    wrong, right = labelled(rows[:30], moved=6), labelled(rows[:30])
    blank = [row | {"sources": ""} for row in right]
    assert audit(rows, labels=wrong + right + blank).systems == audit(rows, labels=right).systems


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "nowhere"}, "field id"),
        ({"id": "1.2E+18"}, "field id.*spreadsheet rewrites"),
        ({"system": "yours"}, "field system.*reference, mine"),
        ({"sentence": 2}, "field sentence.*0 to 1"),
        ({"sentence": "first"}, "field sentence"),
        ({"sources": [12]}, "field sources.*0 to 11"),
        ({"sources": [-1]}, "field sources"),
        ({"sources": [True]}, "field sources"),
        ({"sources": "B"}, "field sources"),
        ({"sources": '"was seen"'}, "field sources: 12 sentences"),
        ({"text": "Another sentence."}, "field text"),
        ({"chance": "often"}, "field chance"),
        ({"chance": 0}, "field chance"),
    ],
)
def test_labels_that_do_not_fit_name_their_row(rows, tmp_path, change, message):
    labels = labelled(rows[:2])
    labels[3] |= change
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(label) + "\n" for label in labels))
    with pytest.raises(InputError, match=f"line 4.*{message}"):
        audit(rows[:2], labels=path)


def test_the_sheet_hides_position_and_is_read_back(rows, tmp_path, cli_json):
    run = tmp_path / "run"
    first = audit(rows, out=run)
    path = run / "to-label.csv"
    cells = sheet(path)
    assert tuple(dict.fromkeys(row["id"] for row in cells)) == first.label_sample
    assert audit(rows[::-1]).label_sample == first.label_sample != audit(rows, seed=1).label_sample
    for number, row in enumerate(cells):
        letter = next(letter for letter in "ABCDEF" if row[letter] == row["text"])
        row["sources"] = letter.lower() if number % 2 else f"“{row['text'][4:-1]}”"
    assert {row["sources"] for row in cells[1::2]} == set("abcdef")
    save(path, cells)
    arguments = "--labels", path, "--method", "bigram", "--out", run, "--overwrite"
    again = cli_json("audit", run, *arguments)
    assert again["systems"]["mine"]["labelled_sentences"] == 30
    assert again["systems"]["mine"]["position"]["value"] == pytest.approx(3 / 12)
    assert sheet(path) == cells
    asked = [
        {(row["id"], row["system"], row["sentence"]) for row in each}
        for each in (cells, sheet(run / "to-label-2.csv"))
    ]
    assert (len(asked[0]), len(asked[1]), asked[0] & asked[1]) == (60, 60, set())


def test_a_blank_sheet_is_refused_and_holds_only_text(tmp_path):
    text = "=SUM(A1) leaked\x1b[2J\x00 badly. The valve held."
    audit([{"document": text, "summary": text}], out=tmp_path)
    assert sheet(tmp_path / "to-label.csv")[0]["text"].startswith("'=SUM(A1) leaked [2J")
    with pytest.raises(InputError, match="fill in"):
        audit(tmp_path, labels=tmp_path / "to-label.csv")


def test_a_few_noisy_labels_ask_for_twenty_and_pass_no_gate(rows):
    result = audit(rows, labels=labelled(rows[:3]) + labelled(rows[3:6], moved=1))
    system = result.systems["mine"]
    assert (system.labels_needed, system.documents_needed) == (20, None)
    gates = sumtrace.check(result, sumtrace.Limits(max_shift=0.9, min_middle_share=0)).gates
    assert [gate.outcome for gate in gates] == ["inconclusive"] * 2


@pytest.mark.parametrize(("side", "other"), [("mine", "the references"), ("reference", "mine")])
def test_labels_on_one_side_say_so(rows, side, other):
    result = audit(rows, labels=[x for x in labelled(rows[:30], moved=6) if x["system"] == side])
    assert f"one side only: label {other} too" in result.systems["mine"].explanation
    assert not any("correct the shift" in warning for warning in result.warnings)


def test_labels_that_find_no_source_leave_no_verdict(copying):
    rows = copying(reference=[0, 1], mine=[10, 11])
    system = audit(rows, labels=[x | {"sources": []} for x in labelled(rows[:25])]).systems["mine"]
    assert system.verdict == "inconclusive"
    assert system.explanation.startswith("By the labels, 100% of its sentences have no source")


def test_labels_of_none_reach_the_rate_and_its_gate(copying):
    rows = copying(60, reference=[0, 1], mine=[0, 1])
    labels = [
        x | {"sources": []} if (x["system"], x["sentence"]) == ("mine", 1) else x
        for x in labelled(rows[:30])
    ]
    result = sumtrace.audit(rows, labels=labels)
    system = result.systems["mine"]
    assert (system.raw_unsupported_rate.value, system.unsupported_rate.value) == (0, 0.5)
    assert system.position.value == pytest.approx(0.5 / 12)
    (gate,) = sumtrace.check(result, sumtrace.Limits(max_unsupported=0.1)).gates
    assert gate.outcome == "failed"


def answered(plan, source_of, **kept):
    return [
        {"id": s.id, "system": s.system, "sentence": s.sentence, "sources": [source_of(s)]}
        | {name: getattr(s, name) for name in kept}
        for s in plan.sentences
    ]


def test_sentences_that_were_drawn_more_often_count_less(copying):
    """Half of the summaries are one sentence, drawn six times as readily as each of the others'."""
    rows = copying(200, mine=range(6))
    for row in rows[::2]:
        row["summaries"]["mine"] = row["summaries"]["mine"][:1]
    plan = audit(rows).label_plan
    assert (len(plan.sentences), plan.minutes) == (60, 20)
    assert plan.text.startswith("Labelling 60 sentences of mine takes about 20 minutes.")

    def source_of(drawn):
        return 11 * (int(drawn.id[1:]) % 2)

    found = audit(rows, labels=answered(plan, source_of, chance=True), seed=5).systems["mine"]
    assert found.position.low < 0.5 < found.position.high
    assert found.position.value == pytest.approx(0.5, abs=0.1)  # with equal chances it is 0.18
    bare = audit(rows, labels=answered(plan, source_of)).systems["mine"]
    assert bare.position.value == pytest.approx(found.position.value, abs=0.002)


def test_whole_documents_from_an_older_sheet_count_equally(copying):
    rows = copying(200, mine=range(6))
    for row in rows[::2]:
        row["summaries"]["mine"] = row["summaries"]["mine"][:1]
    labels = [
        {"id": row["id"], "system": "mine", "sentence": at, "sources": [11 * (number % 2)]}
        for number, row in enumerate(rows[:30])
        for at in range(len(row["summaries"]["mine"]))
    ]
    assert audit(rows, labels=labels).systems["mine"].position.value == pytest.approx(0.5)


def test_labels_go_to_the_side_in_doubt_and_pair_up(sample):
    result = sumtrace.audit(sample, ["lead-3"])
    ids = {name: set() for name in ("reference", *result.systems)}
    for each in result.label_plan.sentences:
        ids[each.system].add(each.id)
    assert not ids.pop("lead-3")
    assert all(len(own & ids["reference"]) > 0.6 * len(own) > 6 for own in ids.values())


def test_a_few_labels_that_agree_do_not_take_a_verdict_away(copying):
    rows = copying(40, n=24, reference=[5], mine=[4])
    system = sumtrace.audit(rows, labels=labelled(rows[:12])).systems["mine"]
    assert (system.verdict, system.corrected) == ("earlier", False)
    assert "labels agree" in system.explanation
    overruled = sumtrace.audit(rows, labels=labelled(rows[:12], moved=15)).systems["mine"]
    assert (overruled.verdict, overruled.corrected) == ("later", True)
