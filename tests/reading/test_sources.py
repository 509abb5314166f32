import json
import sys

import pytest

from sumtrace.errors import InputError
from sumtrace.reading.documents import office, sources
from sumtrace.reading.documents.sources import read_source, read_text
from sumtrace.text.splitting.sources import split_source


def units(path, *fields):
    sentences = split_source(read_source(path)).sentences
    return [(" ".join(s.text.split()), *(getattr(s, f) for f in fields)) for s in sentences]


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def pdf(tmp_path):
    pypdf = pytest.importorskip("pypdf")
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    def write(pages, password=None):
        writer = pypdf.PdfWriter()
        font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        for lines in pages:
            page = writer.add_blank_page(600, 800)
            page[NameObject("/Resources")] = named(Font=named(F=font))
            stream = StreamObject()
            shown = " ".join(f"({line}) Tj 0 -14 Td" for line in lines)
            stream.set_data(f"BT /F 12 Tf 50 750 Td {shown} ET".encode())
            page.replace_contents(stream)
        if password:
            writer.encrypt(password)
        writer.write(tmp_path / "a.pdf")
        return tmp_path / "a.pdf"

    return write


def test_text_keeps_its_line_ends_and_loses_its_mark(saved):
    assert read_text(saved("a b é.txt", "\ufeffOne.\r\nTwo.")) == "One.\r\nTwo."


def test_a_summary_file_may_be_empty(saved):
    assert read_text(saved("a.txt", "")) == ""


def test_pdf_pages(pdf, caplog):
    path = pdf(
        [
            ["Harbour Report", "The pier is rotten. The board has asked two firms to look at", "1"],
            ["Harbour Report", "the piles before winter. Repairs start in May.", "2"],
            [],
            ["Harbour Report", "They will take a month.", "Page 4 of 4"],
        ]
    )
    assert units(path, "page") == [
        ("The pier is rotten.", 1),
        ("The board has asked two firms to look at the piles before winter.", 1),
        ("Repairs start in May.", 2),
        ("They will take a month.", 4),
    ]
    assert "no text on page 3" in caplog.text


def test_pdf_columns_and_broken_words(pdf):
    left = [
        "The well-known harbour board has re-",
        "solved to mend the well-",
        "known pier in May.",
    ]
    right = [
        "Crews asked for a new, fast Anglo-",
        "French ferry to the islands, as Mr.",
        "Roe wished.",
    ]
    rows = [f"{a}) Tj 280 0 Td ({b}) Tj -280 0 Td (" for a, b in zip(left, right, strict=True)]
    assert units(pdf([rows])) == [
        ("The well-known harbour board has resolved to mend the well-known pier in May.",),
        ("Crews asked for a new, fast Anglo-French ferry to the islands, as Mr. Roe wished.",),
    ]


def test_a_running_header_of_two_pages_names_no_section(pdf):
    pages = [["Draft 7", text, "Not for sale."] for text in ("It rained.", "It snowed.")]
    assert units(pdf(pages), "section") == [("It rained.", None), ("It snowed.", None)]


def test_a_scanned_pdf_says_so(pdf):
    with pytest.raises(InputError, match=r"no text layer.*scanned"):
        read_source(pdf([[], []]))


def test_a_locked_pdf_says_so(pdf):
    with pytest.raises(InputError, match="has a password"):
        read_source(pdf([["Secret."]], password="x"))


def test_a_font_with_no_unicode_map(pdf, caplog):
    unmapped = r"\001\002\003 \004\005\006\016"
    with pytest.raises(InputError, match=r"no readable text.*OCR"):
        read_source(pdf([[unmapped, "7"]]))
    found = units(pdf([["The roof of the hall leaks."], [unmapped, r"It costs \001 40."]]))
    assert found == [("The roof of the hall leaks.",), ("It costs \ufffd 40.",)]
    assert "page 2 is in a font that cannot be read" in caplog.text


def test_docx(tmp_path, monkeypatch):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    document.add_heading("Rent")
    paragraph = document.add_paragraph("It is due ")
    for change, words in [("del", "weekly"), ("ins", "monthly")]:
        tracked = docx.oxml.OxmlElement(f"w:{change}")
        tracked.append(paragraph.add_run(words).element)
        paragraph._p.append(tracked)
    paragraph.add_run(". It is fixed.")
    document.add_heading("Costs", 2)
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Heating", "the tenant"
    document.add_paragraph("keys are free", "List Bullet")
    document.save(tmp_path / "a.docx")
    assert units(tmp_path / "a.docx", "section") == [
        ("Rent", "Rent"),
        ("It is due monthly.", "Rent"),
        ("It is fixed.", "Rent"),
        ("Costs", "Costs"),
        ("Heating | the tenant", "Costs"),
        ("keys are free", "Costs"),
    ]
    monkeypatch.setattr(office, "DOCX_XML_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read_source(tmp_path / "a.docx")


VTT = """WEBVTT

NOTE made up

1
00:01.500 --> 00:03.000
<v Host>Welcome to the

00:03.000 --> 00:04.000
<v Host>show &amp; tell.

01:00:05.000 --> 01:00:06.000
<v Guest><i>Thank</i>
you.
"""
SRT = """1
00:00:01,500 --> 00:00:03,000
Host: Welcome to the

2
00:00:03,000 --> 00:00:04,000
show & tell.

3
01:00:05,000 --> 01:00:06,000
Guest: <i>Thank</i>
you.
"""
TURNS = [
    {"speaker": "Host", "text": "Welcome to the show & tell.", "start": 1.5},
    {"Speaker": "Guest", "content": "Thank\nyou.", "time": "1:00:05"},
]


@pytest.mark.parametrize("resave", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n")])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vtt", VTT),
        ("a.srt", SRT),
        ("a.json", json.dumps(TURNS)),
        ("a.json", json.dumps({"segments": TURNS}, indent=1)),
    ],
    ids=["vtt", "srt", "turns", "segments"],
)
def test_transcripts(saved, name, content, resave):
    pytest.importorskip("webvtt")
    assert units(saved(name, resave(content)), "speaker", "time") == [
        ("Host: Welcome to the show & tell.", "Host", 1.5),
        ("Guest: Thank you.", "Guest", 3605),
    ]


def test_captions_without_punctuation_are_one_unit_each(saved):
    pytest.importorskip("webvtt")
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nso we went\n\n00:02.000 --> 00:03.000\nto the pier\n"
    assert units(saved("a.vtt", text), "time") == [("so we went", 1), ("to the pier", 2)]


@pytest.mark.parametrize(
    ("name", "content", "needs", "message"),
    [
        ("a.txt", " \n", "json", "it is empty"),
        ("a.txt", "café".encode("cp1252"), "json", "not UTF-8.*--encoding"),
        ("a.doc", "x", "json", r"Save it as \.docx"),
        ("a.json", '[{"speaker": "A"}]', "json", "turn 1: it has no 'text'"),
        ("a.docx", "x", "docx", "not a Word file"),
        ("a.pdf", "x", "pdfminer", "not a PDF"),
        ("a.vtt", "x", "webvtt", "not valid VTT"),
        ("a.srt", SRT.replace("00:00:03,000 -->", "3s -->"), "webvtt", "1 of its 3 cues"),
    ],
)
def test_bad_sources(saved, name, content, needs, message):
    pytest.importorskip(needs)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_source(saved(name, content))


@pytest.mark.parametrize("name", ["absent.txt", "absent.pdf", "absent.docx"])
def test_a_missing_file(tmp_path, name):
    with pytest.raises(InputError, match="no such file"):
        read_source(tmp_path / name)


@pytest.mark.parametrize("encoding", ["klingon", "base64", ""])
def test_an_unknown_encoding(saved, encoding):
    with pytest.raises(InputError, match="no such encoding"):
        read_source(saved("a.txt", "A."), encoding)


def test_a_source_over_the_limit(saved, monkeypatch):
    monkeypatch.setattr(sources, "DOCUMENT_CHARACTERS", 5)
    with pytest.raises(InputError, match="over the limit of 5 characters"):
        read_source(saved("a.txt", "Too long."))


@pytest.mark.parametrize(
    ("name", "module"), [("a.pdf", "pdfminer.high_level"), ("a.srt", "webvtt")]
)
def test_without_the_extra(saved, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match="office extra"):
        read_source(saved(name, "x"))
