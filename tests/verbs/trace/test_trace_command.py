import pytest

import sumtrace

SOURCE = """Noor: The lease on the warehouse ends on October twenty-third.
Ivo: The freight lift was stuck for fifty minutes.
Kit: Our new logo is green.
Kit: The printer wants it by spring.
"""
SUMMARY = """
- The warehouse lease ends on October 23, and the freight lift was stuck for 15 minutes.
- Astronomers photographed a distant spiral galaxy.
"""
POINTS = ["The warehouse lease ends on October 23", "The new logo is green"]


@pytest.fixture
def paths(tmp_path):
    (tmp_path / "call.txt").write_text(SOURCE)
    (tmp_path / "notes.md").write_text(SUMMARY)
    return tmp_path / "call.txt", tmp_path / "notes.md"


def test_the_terminal_shows_phrases_marks_candidates_and_gaps(cli, paths):
    shown = cli("trace", *paths).stdout
    assert '-> "The warehouse lease ends on October 23"' in shown
    assert 'Not in the source: "15 minutes"' in shown
    assert "No source found. Support 0." in shown
    assert shown.partition("Nearest:")[2].partition("\n\n")[0].count("    [") == 3
    assert "Sentences 2 to 3" in shown
    assert "Speakers: Kit" in shown


def test_key_points_from_a_file_or_a_list(cli, cli_json, paths, tmp_path):
    file = tmp_path / "points.md"
    file.write_text(f"# Must have\r\n\r\n- {POINTS[0]}\r\n2. {POINTS[1]}\r\n", encoding="utf-8-sig")
    shown = cli("trace", *paths, "--key-points", file).stdout
    assert "Covers 1 of 2 key points." in shown
    assert f"Missed: {POINTS[1]} [2" in shown
    assert [p["text"] for p in cli_json("trace", *paths, "--key-points", file)["points"]] == POINTS
    assert [point.text for point in sumtrace.trace(*paths, key_points=POINTS).missed] == POINTS[1:]


@pytest.mark.parametrize(("given", "cause"), [("\n# Empty\n", "no key point"), ([3], "a list of")])
def test_bad_key_points_are_refused(given, cause):
    with pytest.raises(sumtrace.InputError, match=cause):
        sumtrace.trace(SOURCE, SUMMARY, method="bigram", key_points=given)
