import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace.text.quantities import agree, implied_quantities, quantities


def in_normal_form(text):
    for quantity in reversed(quantities(text)):
        text = text[: quantity.start] + quantity.normal + text[quantity.end :]
    return text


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
        ("24 hour", ["24h", "24 hrs", "twenty-four hours", "24-hour"]),
        ("48000000 krone", ["NOK 48 million", "48 million kroner", "kr 48m"]),
        ("120000000 yen", ["1億2000万円", "¥120 million"]),
        ("friday", ["Fri", "Friday", "friday"]),
        ("20 percent-30 percent", ["20-30%"]),
    ],
)
def test_every_way_of_writing_a_quantity_reads_the_same(normal, ways):
    assert {way: in_normal_form(way) for way in ways} == dict.fromkeys(ways, normal)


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
        ("A 2 second delay.", ["2 second"]),
        ("Rooms 4 and 2 cost $9.", ["4", "2", "9 dollar"]),
    ],
)
def test_what_only_looks_like_a_quantity(text, read):
    assert [each.normal for each in quantities(text)] == read


def test_other_languages_have_their_own_words_and_marks():
    found = quantities("fünfundzwanzig Euro, 1.200 € und 3,5 Prozent", "de")
    assert [each.normal for each in found] == ["25 euro", "1200 euro", "3.5 percent"]
    assert [each.normal for each in quantities("20 pour cent", "fr")] == ["20 percent"]


def test_offsets_hold_after_letters_whose_case_changes_their_length():
    text = "İzmir 🎉 paid ninety-two thousand dollars."
    (found,) = quantities(text)
    assert text[found.start : found.end] == "ninety-two thousand dollars"


def agrees(claimed, given, language="en"):
    (figure,) = quantities(claimed, language)
    return any(agree(figure, each) for each in implied_quantities(given, language))


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("3,000 mg", "3 g"),
        ("40 µg", "40mcg"),
        ("6 miles", "10 km"),
        ("68°F", "20 degrees Celsius"),
        ("1 day", "24h"),
        ("60 minutes", "an hour"),
        ("$0.50", "fifty cents"),
        ("7 lb", "seven pounds"),
        ("£7", "seven pounds"),
        ("3 million", "3m"),
        ("3 metres", "3m"),
        ("$5", "5 Canadian dollars"),
        ("SEK 90", "90 kronor"),
        ("**7** million", "7,000,000"),
        ("__$7__ bn", "seven billion dollars"),
        ("about 4,200", "4,180"),
        ("$85", "eighty-five"),
        ("June 3", "6/3"),
        ("tmrw", "tomorrow"),
        ("230000", "23万"),
        ("23万", "二十三万"),
    ],
)
def test_the_same_quantity_agrees(claimed, given):
    assert agrees(claimed, given)


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("40 mg", "40 mcg"),
        ("7 lb", "7 kg"),
        ("8 mL", "8 units"),
        ("20°F", "20°C"),
        ("60 mph", "60 km/h"),
        ("90 dollars", "90 kroner, 5 euros"),
        ("US$5", "A$5"),
        ("NOK 90", "DKK 90"),
        ("50 dollars", "50 cents"),
        ("4 workers", "4,000 workers"),
        ("4,180", "about 4,200"),
        ("**7** million", "7"),
        ("2万", "2億"),
        ("Tues", "Thursday"),
    ],
)
def test_another_quantity_does_not_agree(claimed, given):
    assert not agrees(claimed, given)


def test_units_are_known_in_the_language_of_the_text():
    assert agrees("2 Stunden", "120 Minuten", "de")
    assert not agrees("2 Stunden", "2 Tage", "de")


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Send label Fri (24h)", ["weekday", "duration"]),
        ("2FA over 5G since 2019", ["code", "code", "year"]),
        ("3 gold medals, 2 won in the TOP 10", ["number", "number", "number"]),
        ("We sat in the sun, as we may tonight.", ["day"]),
    ],
)
def test_kinds(text, kinds):
    assert [each.kind for each in quantities(text)] == kinds


PIECES = ["1", "20", "2031", "000", "half a ", "half past ", "one", "million", "and", "May", "of"]
PIECES += ["to", "pm", "k", "st", "٣", "²", "万", "Fri", "kr", "m", "g", *"$%:.,/-*  "]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["en", "de"]))
def test_any_text_gives_ordered_stretches(text, language):
    found = quantities(text, language)
    edges = [edge for each in found for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert all(any(agree(q, each) for each in implied_quantities(text, language)) for q in found)
    assert all(each.start < each.end <= len(text) and each.normal for each in found)


def test_a_very_long_run_of_digits_is_no_number():
    assert quantities("7" * 5000) == ()
