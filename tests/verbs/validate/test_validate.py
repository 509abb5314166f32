import csv
import json

import numpy as np
import pytest

import sumtrace
from sumtrace import InputError
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

SOURCE = ["Frost ruined the peach crop.", "Tuesday's market is moving.", "=The pool opens in May."]


def row(number, sentence, sources):
    labels = {"summary_sentence": sentence, "sources": sources}
    return {"id": f"r{number}", "document_id": number // 2, "document_sentences": SOURCE} | labels


def test_scores_on_a_worked_example():
    rows = [row(0, SOURCE[0], [0]), row(2, SOURCE[2], [0.0, "2"]), row(4, SOURCE[1], [])]
    result = sumtrace.validate(rows, method="bigram")
    assert (result.rows, result.precision, result.recall) == (2, 1, 0.75)
    assert result.f1 == pytest.approx((1 + 2 / 3) / 2)
    assert result.emd == pytest.approx(1 / 2 - 1 / 3)
    assert result.position_error == pytest.approx((5 / 6 - 1 / 2) / 2)
    assert [skip.id for skip in result.skipped] == ["r4"]


def test_a_row_for_each_document_gives_what_a_row_for_each_sentence_does(tmp_path):
    rows = [row(n, SOURCE[n % 3], [[0], [1, 2], [2], []][n % 4]) for n in range(8)]
    documents = [
        {"document_id": n, "document_sentences": SOURCE, "claims": rows[2 * n : 2 * n + 2]}
        for n in range(4)
    ]
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        cells = [list(map(json.dumps, each.values())) for each in documents]
        csv.writer(file).writerows([documents[0], *cells])
    flat = sumtrace.validate(rows, method="bigram")
    for labels in (documents, tmp_path / "labels.csv"):
        nested = sumtrace.validate(labels, method="bigram")
        assert [skip.id for skip in nested.skipped] == ["1/1", "3/1"]
        assert nested.model_dump(exclude={"skipped"}) == flat.model_dump(exclude={"skipped"})


def test_a_sheet_holds_no_control_characters(tmp_path):
    source = ["The \x1b[2Jpool\x00 opens.", "It \u202eshuts\x85 in\x0cJune."]
    corpus = [{"id": "a\x07", "document_sentences": source, "reference": source[:1]}]
    sumtrace.label_sheet(corpus, tmp_path / "sheet.csv")
    text = (tmp_path / "sheet.csv").read_text("utf-8-sig")
    assert "shuts" in text
    assert text.replace("\n", "").isprintable()


def test_position_errors_are_an_audits_own(sample):
    sources = [split_source(Document("d", (each["document"],))).texts for each in sample]
    said = [split_summary(each["reference"]).texts for each in sample]
    labels = [
        {"document_sentences": source, "claims": [row(0, text, [0]) for text in texts]}
        for source, texts in zip(sources, said, strict=True)
    ]
    corpus = [
        {"document_sentences": source, "summaries": {"own": texts}}
        for source, texts in zip(sources, said, strict=True)
    ]
    audited = sumtrace.audit(corpus).systems["own"]
    first = np.mean([0.5 / len(source) for source in sources])
    result = sumtrace.validate(labels)
    assert result.position_error == pytest.approx(audited.position.value - first)


def test_labels_are_weighted_by_words():
    long = "Growers in the valley lost nine orchards of ripe peaches to frost."
    source = ["Markets moved.", long]
    claims = [row(0, source[0], [0]), row(1, long, [1])]
    result = sumtrace.validate([{"document_sentences": source, "claims": claims}])
    assert result.position_error == pytest.approx(0, abs=0.01)  # by sentences it would be 0.15


def test_methods_are_compared_in_pairs():
    reworded = ["Peaches were destroyed by freezing.", "Swimming starts this May."]
    rows = [row(n, reworded[n % 3 > 0], [2 if n % 3 else 0]) for n in range(24)]
    result = sumtrace.validate(rows, compare=["bigram"])
    rival = result.compared["bigram"]
    assert result.articles == 12
    assert rival.differences["f1"].value == pytest.approx(rival.f1 - result.f1)
    assert rival.differences["f1"].high < 0 < rival.differences["f1"].p < 0.01


def test_a_sheet_is_written_filled_in_sorted_and_read_back(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sumtrace.label_sheet([{"document_sentences": SOURCE, "reference": SOURCE[1:]}], sheet)
    header, *lines = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert lines[2][4] == "'=The pool opens in May."
    with pytest.raises(InputError, match="Mark each source"):
        sumtrace.validate(sheet)
    filled = [[*line[:5], " X" if line[2] == line[4] else ""] for line in reversed(lines)]
    with sheet.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([[name.upper() for name in header], *filled])
    with pytest.raises(InputError, match="may hold labels"):
        sumtrace.label_sheet([{"document": "A.", "reference": "A."}], str(sheet))
    result = sumtrace.validate(sheet)
    assert (result.rows, result.f1, result.position_error) == (2, 1, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sources": [3]}, "row 1, field sources.*0 to 2"),
        ({"sources": "first"}, "row 1, field sources"),
        ({"summary_sentence": None}, "row 1, field summary_sentence"),
        ({"document_sentences": "Text."}, "row 1, field document_sentences"),
        ({"id": "r0"}, "row 1, field id.*duplicate"),
        ({"claims": ["A."]}, "row 1, field claims"),
        ({"claims": [{"summary_sentence": "A."}]}, "row 1, claim 0, field sources: it is missing"),
    ],
)
def test_bad_labels_are_located(change, message):
    with pytest.raises(InputError, match=message):
        sumtrace.validate([row(0, "A.", [0]), row(1, "B.", [0]) | change])


@pytest.mark.filterwarnings("error")  # such as click's, about two flags of one name
def test_the_command_writes_a_sheet(cli_json, samples, tmp_path):
    sheet = tmp_path / "sheet.csv"
    found = cli_json("validate", samples / "sample.jsonl", "--limit", 1, "--sheet", sheet)
    lines = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert found["rows"] == len({line["id"] for line in lines}) > 0
