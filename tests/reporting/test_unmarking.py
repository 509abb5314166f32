import pytest

from sumtrace.reporting.unmarking import unmarked


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("**Due:** pay *$40* by `May`", "Due: pay $40 by May"),
        ("See [the bill](https://x.invalid/a) for $40", "See the bill for $40"),
        ("## Fees of $40", "Fees of $40"),
        ("| fee | **$40** |", "fee · $40"),
        ("A &amp; **B** owe $40", "A & B owe $40"),
        ("2*3*4 is not $40, says __init__", "2*3*4 is not $40, says __init__"),
        ("**Pay** <b>$40</b>", "**Pay** <b>$40</b>"),
    ],
)
def test_marks_go_and_a_span_keeps_its_words(marked, shown):
    found, start = unmarked(marked), marked.index("$40")
    assert found.text == shown
    assert shown[found.at(start) : found.at(start + 3)] == "$40"
