import json
import random

import pandas as pd
import pytest

import sumtrace
from sumtrace import Comparison, InputError
from sumtrace.verbs.saved import load_run

NOUNS = "otter baker comet glacier violin tractor lantern meadow harbour falcon kettle quarry"


def sentences(row, n):
    nouns = random.Random(row).sample(NOUNS.split() * 3, n)
    return [f"The {noun} of lot{row}x{i} was seen at bay{i}y{row}." for i, noun in enumerate(nouns)]


def corpus(documents=30, n=9, reference=(1, 4, 7), **systems):
    """Each summary copies the sentences at its indices, so the truth is known exactly."""
    rows = []
    for number in range(documents):
        source = sentences(number, n)
        row = {"id": f"d{number}", "document_sentences": source, "parity": str(number % 2)}
        row["summaries"] = {name: [source[i] for i in at] for name, at in systems.items()}
        rows.append(row | ({"reference": [source[i] for i in reference]} if reference else {}))
    return rows


@pytest.mark.parametrize("method", ["fast", "bigram"])
def test_known_systems_get_their_verdicts(method):
    rows = corpus(same=(1, 4, 7), ends=(0, 8), middle=(3, 4, 5))
    result = sumtrace.audit(rows, ["lead-3", "tail-3"], method=method)
    assert {name: system.verdict for name, system in result.systems.items()} == {
        "same": "equivalent",
        "ends": "skips_middle",
        "middle": "favours_middle",
        "lead-3": "earlier",
        "tail-3": "later",
    }
    lead = result.systems["lead-3"]
    assert (lead.position.value, lead.shift.value) == pytest.approx((1 / 6, -1 / 3))
    assert lead.thirds == pytest.approx((1, 0, 0), abs=1e-6)
    assert (lead.median, lead.pooled.wasserstein) == pytest.approx((1 / 6, 1 / 3))
    assert (lead.unsupported is None) == (method == "bigram")


def test_a_paraphrased_system_equal_to_its_reference_is_equivalent(sample):
    rows = [row | {"summaries": {"twin": row["reference"]}} for row in sample]
    result = sumtrace.audit(rows)
    assert result.systems["twin"].verdict == "equivalent"


@pytest.mark.parametrize("read", [list, iter])
def test_too_many_systems_are_refused_before_any_work(sample, read):
    rows = [row | {"summaries": {f"s{n}": "Text." for n in range(60)}} for row in sample]
    with pytest.raises(InputError, match="61 systems, and an audit takes up to 60"):
        sumtrace.audit(read(rows), ["lead-1"], method="bigram")


def test_only_labels_correct_a_figure(sample):
    system = sumtrace.audit(sample).systems["front-loader"]
    assert (system.position, system.corrected) == (system.raw_position, False)


def test_too_few_documents_are_inconclusive(sample):
    result = sumtrace.audit(sample, limit=19)
    system = result.systems["front-loader"]
    assert (system.verdict, system.corrected) == ("inconclusive", False)
    assert system.shift.value == system.raw_shift.value
    assert system.documents_needed == 20


@pytest.mark.parametrize("n", [4, 5])
def test_random_has_equal_thirds_on_short_documents(n):
    result = sumtrace.audit(corpus(600, n, reference=None), ["random-3"])
    assert result.systems["random-3"].thirds == pytest.approx([1 / 3] * 3, abs=0.02)


def test_without_references_the_ends_are_not_even_coverage():
    result = sumtrace.audit(corpus(reference=None, ends=(0, 8)))
    system = result.systems["ends"]
    assert result.reference is None
    assert system.shift.value == pytest.approx(0, abs=1e-6)
    assert system.verdict == "skips_middle"
    assert "swap" in system.explanation


def test_another_system_can_be_the_baseline():
    rows = corpus(old=(0,), new=(3,))
    result = sumtrace.audit(rows, comparison=Comparison(baseline="old"))
    assert result.systems["new"].shift.value == pytest.approx(3 / 9)
    assert result.systems["old"].shift.value == 0
    with pytest.raises(InputError, match="new, old"):
        sumtrace.audit(rows, comparison=Comparison(baseline="older"))


def test_a_shift_is_paired_on_the_documents_that_both_cover():
    rows = corpus(60, reference=(0,), part=(0,))
    for row in rows[30:]:
        row.update(reference=row["document_sentences"][8:], summaries={})
    system = sumtrace.audit(rows).systems["part"]
    assert (system.paired, system.shift.value, system.verdict) == (30, 0, "equivalent")


def test_unusable_summaries_are_listed_and_add_no_position():
    rows = corpus(mine=(8,))
    nowhere = "Parliament voted to abolish inheritance tax."
    for row, text in zip(rows, ["", None, nowhere], strict=False):
        row["summaries"]["mine"] = text
    rows[3]["summaries"]["mine"].append(nowhere)
    rows[4]["document_sentences"] = []
    result = sumtrace.audit(rows)
    assert {(skip.id, skip.system) for skip in result.skipped} == {
        ("d0", "mine"),
        ("d1", "mine"),
        ("d2", "mine"),
        ("d4", None),
    }
    system = result.systems["mine"]
    assert (result.documents, system.documents, system.unsupported) == (30, 26, 2)
    assert system.position.value == pytest.approx(8.5 / 9)


def test_a_function_and_a_dataframe():
    frame = pd.DataFrame(corpus()).drop(columns="summaries")
    result = sumtrace.audit(frame, systems={"last": lambda text: text[text.rindex("The ") :]})
    assert result.systems["last"].verdict == "later"


def test_truncation_leads_the_verdict():
    result = sumtrace.audit(corpus(), ["tail-1"], generation=sumtrace.Generation(max_words=20))
    assert result.systems["tail-1"].explanation.startswith("30 of 30 inputs were cut")


def several_sources(number, parts):
    """The system and the reference use the sources of the paper's Jaccard example."""
    sources = [sentences(10 * number + part, 2) for part in range(parts)]
    mine, theirs = ([sources[k][0] for k in at if k < parts] for at in ([0, 1, 3], [1, 2, 3, 4]))
    documents = [" ".join(source) for source in sources]
    return {"documents": documents, "reference": theirs, "summaries": {"mine": mine}}


def test_several_sources():
    rows = [several_sources(number, 5 if number < 8 else 2) for number in range(11)]
    groups = {g.label: g for g in sumtrace.audit(rows).breakdowns["number of sources"]}
    five = groups["5"].systems["mine"].several_sources
    assert (five.jaccard.value, five.local_position.value) == pytest.approx((0.4, 0.25))
    assert five.entropy.value == pytest.approx(1.58496, abs=1e-4)
    balanced = sumtrace.audit(rows, balance=3).breakdowns["number of sources"]
    assert [group.documents for group in balanced] == [3, 3]


def test_a_breakdown_by_column():
    rows = corpus(mine=(4,))
    for row in rows[1::2]:
        row["summaries"]["mine"] = row["document_sentences"][:1]
    groups = sumtrace.audit(rows, comparison=Comparison(by="Parity")).breakdowns["Parity"]
    shifts = {group.label: group.systems["mine"].shift.value for group in groups}
    assert shifts == pytest.approx({"0": 0, "1": -4 / 9}, abs=1e-6)
    with pytest.raises(InputError, match="parity"):
        sumtrace.audit(rows, comparison=Comparison(by=("colour",)))


def dialogue(number):
    turns = zip(["Host", "Guest", "Host", "Caller"], sentences(number, 4), strict=True)
    lines = [f"{speaker}: {text}" for speaker, text in turns]
    return {"document": "\n".join(lines), "reference": lines[2:], "summaries": {"mine": lines[:2]}}


def test_the_speaker_who_is_left_out():
    shares = sumtrace.audit(map(dialogue, range(5))).systems["mine"].shares
    for label in ("Caller", "(last to join)"):
        (caller,) = [share for share in shares if share.label == label]
        assert (caller.left_out, caller.text_share) == (1, 0.25)
        assert (caller.versus_text.value, caller.versus_baseline.value) == (-0.25, -0.5)


def test_required_passages_are_missed_by_position():
    rows = corpus(4, mine=(0,))
    for row in rows:
        source = row["document_sentences"]
        row["must_cover"] = [source[0][4:].upper(), source[8]]
    rows[0]["must_cover"].append("Not in the text.")
    result = sumtrace.audit(rows)
    found = result.systems["mine"].must_cover
    assert (found.missed.value, found.passages_by_third) == (pytest.approx(5 / 9), (4, 0, 4))
    assert [third and third.value for third in found.missed_by_third] == [0, None, 1]
    assert (found.passages, result.skipped) == (9, ())


def test_quality_comes_with_an_audit():
    result = sumtrace.audit(corpus(3, same=(1, 4, 7)), quality=True)
    assert result.quality.systems["same"].rouge2.value == 1


def test_a_saved_run_opens_whole_and_is_not_overwritten(tmp_path):
    result = sumtrace.audit(corpus(3, mine=(2,)), out=tmp_path)
    with pytest.raises(InputError, match="--overwrite"):
        sumtrace.audit(corpus(2, other=(2,)), out=tmp_path)
    run = load_run(tmp_path)
    assert run.result == result
    assert [d.summaries["mine"].sentences[0].sources for d in run.documents()] == [(2,)] * 3
    sumtrace.audit(corpus(2, other=(2,)), out=tmp_path, overwrite=True)
    assert list(load_run(tmp_path).result.systems) == ["other"]


def test_a_run_without_text_stores_none(tmp_path, own_cache):
    sumtrace.audit(map(dialogue, range(3)), ["lead-1"], out=tmp_path, keep_text=False)
    files = [path for folder in (tmp_path, own_cache) for path in folder.iterdir()]
    assert len(files) > 3
    for path in files:
        assert b"lot0x" not in path.read_bytes()
        assert b"Caller" not in path.read_bytes()


def test_a_broken_last_line_is_found_before_any_system_runs(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in corpus(200)) + "{broken")
    with pytest.raises(InputError, match="line 201"):
        sumtrace.audit(path, {"paid": lambda _: pytest.fail("it was called")})


def test_nothing_to_audit_says_what_to_do():
    with pytest.raises(InputError, match="--system"):
        sumtrace.audit([{"document": "One. Two."}])


def test_one_sentence_sources_neither_show_a_match_nor_dilute_a_shift():
    single = [row | {"id": row["id"] + "s"} for row in corpus(n=1, reference=(0,), mine=(0,))]
    alone = sumtrace.audit(single)
    assert (alone.systems["mine"].verdict, alone.systems["mine"].paired) == ("inconclusive", 0)
    assert "single sentence" in alone.warnings[0]
    assert not sumtrace.check(alone, sumtrace.Limits(max_shift=0.02)).passed
    mixed = sumtrace.audit(single + corpus(mine=(0,))).systems["mine"]
    assert (mixed.paired, mixed.shift.value) == (30, pytest.approx(-4 / 9))


def test_losing_every_reference_is_said():
    rows = [
        row | {"reference": "Parliament abolished inheritance tax."} for row in corpus(3, a=(0,))
    ]
    assert "against even coverage instead" in sumtrace.audit(rows).warnings[0]


@pytest.mark.parametrize("typo", [Comparison(by=("parrity",)), Comparison(baseline="payed")])
def test_a_mistyped_name_is_found_before_any_system_runs(typo):
    with pytest.raises(InputError):
        sumtrace.audit(corpus(), {"paid": lambda _: pytest.fail("it was called")}, comparison=typo)
