from pathlib import PurePath

import pytest

from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.documents.sources import source_document, summary_text
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.reading import Reading


def sentences(source):
    return split_source(source_document(source)).sentences


def test_each_sentence_of_a_mapping_names_its_key():
    found = sentences({"memo": "Rain fell. Roads shut.", 7: "", "log": ["a. b. c"]})
    assert [(s.text, s.source_id) for s in found] == [
        ("Rain fell.", "memo"),
        ("Roads shut.", "memo"),
        ("a. b. c", "log"),
    ]


@pytest.mark.parametrize(
    "turns",
    [
        [("Ida", "Hello."), ("Max", "Bye.")],
        ({"speaker": "Ida", "text": "Hello."}, {"speaker": "Max", "text": "Bye."}),
        {"turns": [{"speaker": "Ida", "text": "Hello."}, {"speaker": "Max", "text": "Bye."}]},
    ],
)
def test_turns_keep_their_speakers(turns):
    assert [s.speaker for s in sentences(turns)] == ["Ida", "Max"]


@pytest.mark.parametrize("read", [source_document, summary_text])
def test_any_path_is_read_and_a_string_that_names_a_file_is_refused(read, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("Rain fell.")
    assert "Rain fell." in repr(read(PurePath(path)))
    with pytest.raises(InputError, match="is the name of a file"):
        read(str(path))


@pytest.mark.parametrize("wrong", [None, 3, b"bytes", [1, 2], ["a", None], {"a": 1}])
def test_other_types_are_refused(wrong):
    with pytest.raises(InputError):
        source_document(wrong)
    with pytest.raises(InputError):
        summary_text(wrong)


def test_key_points_are_a_list_or_lines_and_are_no_system():
    points = ("The roof leaks in the hall", "A builder will be called")
    rows = [{"document": "A.", "key_points": cell} for cell in (list(points), "\n".join(points))]
    assert [(d.key_points, d.summaries) for d in read_corpus(rows)] == [(points, {})] * 2
    (named,) = read_corpus([{"text": "A.", "facts": points}], Reading(key_points_column="facts"))
    assert named.key_points == points
