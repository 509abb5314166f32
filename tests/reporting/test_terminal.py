"""The terminal and the Markdown summary hold what the page does."""

import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

import sumtrace
from sumtrace.reporting.escaping import one_line
from sumtrace.reporting.outline import outline
from sumtrace.reporting.tables import Number
from sumtrace.reporting.terminal import page_text


@pytest.mark.parametrize("width", [80, 100])
def test_details_print_every_number_of_every_table_within_the_width(audited, width):
    page = outline(sumtrace.load(audited))
    text = page_text(page, width, details=True)
    cells = [cell for table in page.tables for row in table.rows for cell in row.values()]
    assert [str(cell) for cell in cells if isinstance(cell, Number) and str(cell) not in text] == []
    wide = [line.strip() for line in text.splitlines() if cell_len(line) > width]
    assert [line for line in wide if not line.startswith(("sumtrace ", "Signature"))] == []


def test_the_short_answer_has_caveats_first_and_no_statistics(judged):
    audit = sumtrace.load(judged)
    assert len(page_text(outline(audit), 100).splitlines()) < 70
    text = " ".join(page_text(outline(audit), 100).split())
    for advice in audit.advice.values():
        said = [advice.finding, advice.step, advice.prompt_line, *(q.text for q in advice.examples)]
        assert [words for words in said if words and words not in text] == []
    assert text.startswith(f"! fibber: {audit.systems['fibber'].caveats[0].text}")
    assert audit.recommendation in text
    assert "Skipped 1" in text and "Wasserstein" not in text


def test_printing_needs_no_drawing_library(audited):
    script = f"""
import sys, sumtrace
from sumtrace.cli.output import say_page
say_page(sumtrace.load({str(audited)!r}), details=True)
assert not {{"matplotlib", "onnxruntime"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


def summary(cli, folder, tmp_path, name="summary.md"):
    done = cli("report", folder, "--out", tmp_path / "r.html", "--summary", tmp_path / name)
    assert done.exit_code == 0
    return (tmp_path / name).read_text(encoding="utf-8")


def test_the_summary_is_the_first_screen_in_short_and_quotes_nothing(judged, calls, cli, tmp_path):
    (tmp_path / "step_summary_1").touch()
    text, audit = summary(cli, judged, tmp_path, "step_summary_1"), sumtrace.load(judged)
    rows = [line.split(" | ") for line in text.splitlines() if line.startswith("| ")]
    assert [row[0][2:] for row in rows[2:6]] == list(audit.ranking)
    assert all(each.finding in text and each.step in text for each in audit.advice.values())
    assert text.index("have no source") < text.index("### ") < text.index("|")
    assert len(text.split()) < 600
    assert not any(point in text for row in calls for point in row["key_points"])


def test_a_name_stays_text_in_the_summary_and_the_terminal(hostile, cli, tmp_path):
    folder, name, _ = hostile
    tokens = MarkdownIt().enable("table").parse(summary(cli, folder, tmp_path))
    inline = [child for token in tokens for child in token.children or ()]
    assert not {"html_inline", "html_block", "image", "link_open"} & {
        t.type for t in tokens + inline
    }
    assert one_line(name) in [child.content for child in inline]
    assert "\x1b" not in page_text(outline(sumtrace.load(folder)), 100, details=True)
