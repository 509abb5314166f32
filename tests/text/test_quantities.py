import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace.text.quantities import normalize_quantities, quantities


@pytest.mark.parametrize(
    ("normal", "ways"),
    [
        ("25 euro", ["€25", "twenty five Euro", "twenty-five euros", "25 €", "EUR 25", "EUR25"]),
        ("92000 dollar", ["$92K", "ninety-two thousand dollars", "$92,000", "92 000 USD"]),
        (
            "2500000 pound",
            ["£2.5m", "two and a half million pounds", "two point five million quid"],
        ),
        ("500000", ["half a million", "five hundred thousand", "500k", "0.5 million"]),
        ("may 31", ["May 31", "thirty-first of May", "31 May", "May the 31st", "31-May"]),
        ("september 3", ["Sept. 3", "September third"]),
        ("12.5 percent", ["12.5%", "twelve point five per cent", "12.5 percent"]),
        ("3:30 pm", ["3:30 PM", "15:30", "3.30pm", "three thirty pm", "half past three pm"]),
        ("3000000 euro", ["€3\u00a0million", "three\r\nmillion\n  euros"]),
        ("june 4", ["June\u00a04", "4th of\r\nJune"]),
        ("10:00", ["ten o'clock", "10:00"]),
        ("1984", ["1984", "nineteen eighty-four", "one thousand nine hundred and eighty four"]),
        ("21", ["21st", "twenty-first"]),
        ("2000000 to 3000000", ["two to three million", "2 to 3 million"]),
        ("80000 dollar-85000 dollar", ["$80-85K"]),
        ("20 percent-30 percent", ["20-30%"]),
    ],
)
def test_every_way_of_writing_a_quantity_reads_the_same(normal, ways):
    assert {way: normalize_quantities(way) for way in ways} == dict.fromkeys(ways, normal)


@pytest.mark.parametrize("text", ["2031-05-30", "5/30/2031", "30.05.2031", "May 30, 2031"])
def test_a_full_date_is_a_date_and_a_year(text):
    assert {each.normal for each in quantities(text)} == {"may 30", "2031"}


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Q3 went to B2B sales.", []),
        ("Someone often attends.", []),
        ("Only two may stay.", ["2"]),
        ("They march 20 miles.", ["20 mile"]),
        ("The wall is 5m high.", ["5 meter"]),
        ("We have twenty, five are red.", ["20", "5"]),
        ("Rooms 4 and 2 cost $9.", ["4", "2", "9 dollar"]),
    ],
)
def test_what_only_looks_like_a_quantity(text, read):
    assert [each.normal for each in quantities(text)] == read


def test_other_languages_have_their_own_words_and_marks():
    found = quantities("fünfundzwanzig Euro, 1.200 € und 3,5 Prozent", "de")
    assert [each.normal for each in found] == ["25 euro", "1200 euro", "3.5 percent"]


def test_offsets_hold_after_letters_whose_case_changes_their_length():
    text = "İzmir 🎉 paid ninety-two thousand dollars."
    (found,) = quantities(text)
    assert text[found.start : found.end] == "ninety-two thousand dollars"


PIECES = ["1", "20", "2031", "000", "half a ", "half past ", "one", "million", "and", "May", "of"]
PIECES += ["to", "pm", "k", "st", "٣", "²", *"$%:.,/-  "]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["en", "de"]))
def test_any_text_gives_ordered_stretches(text, language):
    found = quantities(text, language)
    edges = [edge for each in found for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert all(each.start < each.end <= len(text) and each.normal for each in found)


def test_a_very_long_run_of_digits_is_no_number():
    assert quantities("7" * 5000) == ()
