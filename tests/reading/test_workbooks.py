import logging

import pytest

from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.tables import workbooks
from sumtrace.types.reading import Reading

openpyxl = pytest.importorskip("openpyxl")


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active.append(["Made for the board", "in May"])
    calls = book.create_sheet("Calls")
    for row in [
        ["Exported calls"],
        [],
        [None, "ID", "Transcript", "Summary"],
        [None, 7.0, "Ida: Café?_x000D_\nMax: Yes.", "They agree."],
        [],
        [None, "b", "x" * 32_767],
    ]:
        calls.append(row)
    book.create_sheet("Old").append(["document"])
    book["Old"].append(["Before."])
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def test_the_sheet_and_header_that_fit_are_read(workbook, caplog):
    with caplog.at_level(logging.INFO, "sumtrace"):
        first, second = read_corpus(workbook)
    assert (first.id, first.sources) == ("7", ("Ida: Café?\r\nMax: Yes.",))
    assert (first.summaries, second.summaries) == ({"Summary": "They agree."}, {"Summary": ""})
    assert "For Cover, Old, add --worksheet" in caplog.text
    assert "row 6: a cell is full" in caplog.text


def test_a_sheet_by_name(workbook):
    assert [d.sources for d in read_corpus(workbook, Reading(worksheet="old"))] == [("Before.",)]
    with pytest.raises(InputError, match=r"no sheet 'New'\. It has: Cover, Calls, Old"):
        list(read_corpus(workbook, Reading(worksheet="New")))


def test_the_limit(workbook, monkeypatch):
    monkeypatch.setattr(workbooks, "XLSX_XML_BYTES", 100)
    with pytest.raises(InputError, match="over the limit of 100 bytes"):
        list(read_corpus(workbook))


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for sheet, text in ((book.active, "Draft."), (book.create_sheet("Final"), "Final.")):
        sheet.append(["document", "summary"])
        sheet.append([text, text])
    book["Sheet"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    assert next(read_corpus(path)).sources == ("Final.",)
    assert next(read_corpus(path, Reading(worksheet="Sheet"))).sources == ("Draft.",)
