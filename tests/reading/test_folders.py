import pytest

from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.types.text import Document


def read(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return list(read_corpus(folder))


def test_each_file_is_a_document(tmp_path, caplog):
    files = {"b é.TXT": "\ufeffB.", "a.1.md": "A.", "x/c.txt": "", ".hidden.txt": "", "d.png": ""}
    assert read(tmp_path, files) == [
        Document("a.1", ("A.",)),
        Document("b é", ("B.",)),
        Document("x/c", ("",)),
    ]
    assert "d.png" in caplog.text


def test_references_and_summaries_are_matched_by_name(tmp_path):
    files = {"documents/a.md": "A.", "documents/b.txt": "B.", "references/a.txt": "R."}
    assert read(tmp_path, files | {"summaries/mine/b.txt": "M."}) == [
        Document("a", ("A.",), "R."),
        Document("b", ("B.",), None, {"mine": "M."}),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no file"),
        ({"a.txt": "A.", "a.md": "B."}, "duplicate id 'a'"),
        ({"documents/a.txt": "A.", "references/b.txt": "R."}, r"b\.txt: .* no document"),
    ],
)
def test_bad_folders(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)
