import csv
import gzip
import io
import json
import logging
from dataclasses import replace
from itertools import count, islice

import pandas as pd
import pyarrow as pa
import pytest

from sumtrace.errors import InputError
from sumtrace.reading import decoding
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.tables import records
from sumtrace.reading.tables import rows as documents
from sumtrace.types.reading import Reading
from sumtrace.types.text import Document

ROWS = [
    {
        "id": identity,
        "topic": topic,
        "document": document,
        "reference": f"The gist of {identity}.",
        "summaries": {"alpha": f"Alpha sums up {identity}.", "beta": f"Beta sums up {identity}."},
    }
    for identity, topic, document in [
        ("007", "café", 'The café shut; nobody came.\n"Sad, really," she said.\u2028It rained.'),
        ("NA", "pier", "The pier fell. Nobody was hurt."),
    ]
]
EXPECTED = [
    Document(r["id"], (r["document"],), r["reference"], r["summaries"], (), {"topic": r["topic"]})
    for r in ROWS
]
PLAIN = [{key: value for key, value in row.items() if key != "summaries"} for row in ROWS]
WIDE = [plain | row["summaries"] for plain, row in zip(PLAIN, ROWS, strict=True)]
LONG = [
    plain | {"model": system, "summary": row["summaries"][system]}
    for system in ("alpha", "beta")
    for plain, row in zip(PLAIN, ROWS, strict=True)
]


def as_jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_csv(rows, delimiter=",", header=str):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerows([map(header, rows[0]), *(row.values() for row in rows)])
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(name, content, **reading):
        path = tmp_path / "mes données" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_corpus(path, Reading(**reading)))

    return run


def one(row, **reading):
    (document,) = read_corpus([row], Reading(**reading))
    return document


@pytest.mark.parametrize("rows", [ROWS, WIDE, LONG], ids=["nested", "wide", "long"])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.jsonl", as_jsonl),
        ("a.JSONL", lambda rows: "\ufeff\n" + as_jsonl(rows).replace("\n", "\r\n\r\n")),
        ("a.jsonl.gz", lambda rows: gzip.compress(as_jsonl(rows).encode())),
        ("a.json", lambda rows: "\ufeff" + json.dumps(rows, indent=2)),
        ("a.json", lambda rows: json.dumps({"data": rows})),
        ("a.json", as_jsonl),
        ("a.jsonl", json.dumps),
        ("a.json", lambda rows: pd.DataFrame(rows).to_json()),
        ("a.csv", as_csv),
        ("a.csv", lambda rows: "\ufeffsep=;\r\n" + as_csv(rows, ";")),
        ("a.csv", lambda rows: "Summary\n\nExported in May, by hand,,\n" + as_csv(rows)),
        ("a.csv", lambda rows: as_csv(rows).replace("\r\n", "\r\n,,,\r\n\r\n")),
        ("a.csv", lambda rows: as_csv(rows[:1]) + "\ufeff" + as_csv(rows[1:])),
        ("a.csv.gz", lambda rows: gzip.compress(as_csv(rows).encode())),
        ("a.tsv", lambda rows: as_csv(rows, "\t")),
        ("a.parquet", lambda rows: pd.DataFrame(rows).to_parquet()),
    ],
)
def test_every_format_gives_the_same_documents(read, name, write, rows):
    assert read(name, write(rows)) == EXPECTED


@pytest.mark.parametrize("rows", [ROWS, WIDE, LONG], ids=["nested", "wide", "long"])
@pytest.mark.parametrize(
    "make",
    [list, iter, pd.DataFrame, pa.Table.from_pylist, lambda r: pd.DataFrame(r).set_index("id")],
)
def test_rows_in_memory(make, rows):
    assert list(read_corpus(make(rows))) == EXPECTED


def test_header_case_and_spaces(read):
    def shout(name):
        return f" {name.upper()} " if name in ("id", "document", "reference") else name

    assert read("a.csv", as_csv(WIDE, header=shout)) == EXPECTED


def test_a_long_cell_is_read_whole(read):
    text = "A long report. " * 20_000
    assert read("a.csv", as_csv([{"document": text}]))[0].sources == (text,)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_needs_the_flag(read, encoding):
    content = "document\nThe café shut.\n".encode(encoding)
    with pytest.raises(InputError, match=r"a\.csv: it is not UTF-8.*--encoding"):
        read("a.csv", content)
    assert read("a.csv", content, encoding=encoding)[0].sources == ("The café shut.",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", "", r"a\.jsonl: it is empty"),
        ("a.json", " \n", r"a\.json: it is empty"),
        ("a.json", "[]", r"a\.json: it is empty"),
        ("a.csv", "", r"a\.csv: it is empty"),
        ("a.csv", "id,document\n", r"a\.csv: it is empty"),
        ("a.jsonl", '{"document": "A."}\n\n{"document": "B', "line 3: it is not valid JSON"),
        ("a.json", '[\n{"document": "A."},\n]', "line [23]: it is not valid JSON"),
        ("a.jsonl", '["A."]', "item 1: a row must be an object"),
        pytest.param("a.jsonl", "[" * 200_000, "line 1: .* nested too deeply", id="deep"),
        ("a.jsonl", '{"essay": "A."}', "line 1: there is no column 'document'.*essay.*--document"),
        ("a.jsonl", '{"document": "A."}\n{"essay": "B."}', "line 2: the field 'document' is miss"),
        ("a.jsonl", '{"document": 7}', "line 1, field 'document': it must be text"),
        ("a.jsonl", '{"document": "A.", "summaries": ["B."]}', "line 1, field 'summaries'"),
        ("a.jsonl", '{"document": "A.", "summaries": {"x": 1}}', "field 'summaries.x'"),
        ("a.jsonl", as_jsonl([ROWS[0]] * 2), "line 2: duplicate id '007', first used at .*line 1"),
        ("a.jsonl", as_jsonl([LONG[0]] * 2), "line 2: duplicate id '007'.*'alpha'"),
        ("a.jsonl", as_jsonl([LONG[0], LONG[2] | {"document": "B."}]), "line 2: .*another source"),
        ("a.csv", 'id,document\n1,"A\nB"\n,C\n', "line 4, field 'id': it is empty"),
        ("a.csv", "id,document\n1,Yes, it did.\n", "line 2: it has 3 cells"),
        ("a.csv", 'id,document\n1,"Open\n2,B\n', "line 2: cannot read this row"),
        ("a.csv", "document,document\nA,B\n", "line 1: 2 columns are named 'document'"),
        ("a.jsonl.gz", gzip.compress(as_jsonl(ROWS).encode(), mtime=0)[:-20], "cut short"),
        ("a.jsonl.gz", "{}", "not gzip"),
        ("a.parquet", "id,document", "not Parquet"),
        ("a.xlsx", "PK", "not an Excel workbook"),
        ("a.eval", "PK", "not an inspect_ai log"),
        ("a.ods", "PK", "Save it in one of those formats"),
    ],
)
def test_bad_files_get_a_message_that_says_where(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("corpus", "reading", "message"),
    [
        ("absent.jsonl", Reading(), "absent.jsonl: there is no such file"),
        ("x" * 5000, Reading(), "cannot read it"),
        ({"document": "A."}, Reading(), "Cannot read rows from a dict"),
        ([], Reading(), "empty"),
        (ROWS, Reading(reference_column="gold"), "no column 'gold'. The columns are: id, topic"),
        (ROWS, Reading(preset="bbc"), "no preset 'bbc'"),
        (WIDE, Reading(system_column="topic"), "--summary-column"),
        ([ROWS[0] | {"summaries": {"reference": "Other."}}], Reading(), "Rename that system"),
    ],
    ids=count(),
)
def test_bad_arguments(corpus, reading, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(corpus, reading))


@pytest.mark.parametrize(
    ("module", "limit", "name", "content"),
    [
        (decoding, "LINE_CHARACTERS", "a.jsonl", as_jsonl(ROWS)),
        (decoding, "BLANK_LINES", "a.jsonl", "\n" * 30),
        (records, "JSON_CHARACTERS", "a.json", json.dumps(ROWS)),
        (records, "ROW_GROUP_BYTES", "a.parquet", pd.DataFrame(ROWS).to_parquet()),
        (documents, "DOCUMENT_CHARACTERS", "a.jsonl", as_jsonl(ROWS)),
        (documents, "SUMMARY_CHARACTERS", "a.jsonl", as_jsonl(ROWS)),
    ],
    ids=count(),
)
def test_limits(read, monkeypatch, module, limit, name, content):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(InputError, match=f"{name}.*over the limit of 10 "):
        read(name, content)


def test_rows_stream():
    endless = ({"document": f"Number {n}."} for n in count())
    assert [document.id for document in islice(read_corpus(endless), 100)][-1] == "99"


@pytest.mark.parametrize(
    ("preset", "document", "reference"),
    [
        (None, "article", "highlights"),
        (None, "article", "abstract"),
        ("xsum", "document", "summary"),
        ("samsum", "dialogue", "summary"),
        ("govreport", "report", "summary"),
    ],
)
def test_the_papers_corpora(preset, document, reference):
    found = one({document: "Source.", reference: "Gist."}, preset=preset)
    assert found == Document("0", ("Source.",), "Gist.")


def test_a_bare_summary_is_a_systems_and_the_note_says_so(caplog):
    row = {"text": "Source.", "summary": "Gist."}
    with caplog.at_level(logging.INFO, "sumtrace"):
        assert one(row) == Document("0", ("Source.",), None, {"summary": "Gist."})
    assert "text as the source, summary as a system's summary" in caplog.text
    assert "--reference-column summary" in caplog.text
    assert one(row, reference_column="Summary") == Document("0", ("Source.",), "Gist.")
    assert one(row | {"prediction": "Try."}).reference == "Gist."


def test_which_columns_are_systems():
    prose = "This has enough words in it."
    row = {"document": "A.", "summary_a": prose, "B summary": prose, "c": prose, "title": prose}
    row |= {"summary_length": 6, "kind": "news"}
    found = one(row)
    assert (list(found.summaries), list(found.columns)) == (
        ["a", "B", "c"],
        ["title", "summary_length", "kind"],
    )
    assert list(one(row, summary_columns=("title",)).summaries) == ["title"]


def test_flags_name_every_column():
    rows = [{"k": 1.0, "x": "A.", "y": "B.", "g": "G.", "who": who, "s": who} for who in "pq"]
    reading = Reading("utf-8", None, "k", ("x", "y"), "g", ("s",), "who")
    assert list(read_corpus(rows, reading)) == [
        Document("1", ("A.", "B."), "G.", {"p": "p", "q": "q"})
    ]


@pytest.mark.parametrize(
    ("row", "sources"),
    [
        ({"documents": ["A. B.", "C."]}, ("A. B.", "C.")),
        ({"documents": [["A.", "B."], ["C."]]}, (("A.", "B."), ("C.",))),
        ({"document": "A. ||||| B. |||||"}, ("A.", "B.")),
        ({"document_sentences": ["A. B.", "", "C."], "document": "x"}, (("A. B.", "", "C."),)),
        ({"document_sentences": "['A.', \"B's.\"]"}, (("A.", "B's."),)),
        ({"document": "[Applause] Thanks [laughter]"}, ("[Applause] Thanks [laughter]",)),
        ({"dialogue": [{"speaker": "A", "text": "Hi."}]}, ("A: Hi.",)),
        ({"document": None}, ("",)),
    ],
)
def test_forms_of_a_source(row, sources):
    assert one(row).sources == sources


def test_rows_may_differ_in_their_fields():
    rows = [{"document": "A."}] * 40 + [{"documents": ["B.", "C."], "reference": "D."}]
    assert list(read_corpus(rows))[-1] == Document("40", ("B.", "C."), "D.")


def test_a_system_that_covers_only_later_rows_is_found():
    rows = [{"document": "A.", "mine": ""}] * 40 + [
        {"document": "B.", "mine": "It is all about B."}
    ]
    assert list(read_corpus(rows))[-1].summaries == {"mine": "It is all about B."}


def test_an_empty_summary_is_kept_and_an_absent_one_is_not():
    rows = [{"document": "A.", "summaries": {"x": None, "y": ["B."]}}, {"document": "C."}]
    assert [d.summaries for d in read_corpus(rows)] == [{"x": None, "y": ("B.",)}, {}]
    frame = pd.DataFrame({"document": ["A."], "summary": [float("nan")]})
    assert next(read_corpus(frame)).summaries == {"summary": None}


def test_a_long_file_without_ids_is_grouped_by_its_text():
    rows = [{key: value for key, value in row.items() if key != "id"} for row in LONG * 2]
    assert list(read_corpus(rows)) == [replace(d, id=str(n)) for n, d in enumerate(EXPECTED * 2)]


@pytest.mark.parametrize("cell", [["A b.", "C d."], '["A b.", "C d."]', "A b.\r\n\r\nC d."])
def test_must_cover(cell):
    assert one({"document": "A b. C d.", "Must cover": cell}).must_cover == ("A b.", "C d.")
