import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace.errors import InputError
from sumtrace.text.limits import DOCUMENT_BREAKS, DOCUMENT_CHARACTERS
from sumtrace.text.splitting.boundaries import LONGEST_SENTENCE
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document, Mark


def split(*sources, language="en", marks=()):
    source = split_source(Document("d", sources, marks=marks), language)
    assert all(source.text[s.start : s.end] == s.text for s in source.sentences)
    return source


# Each case has ¦ where it should split.
@pytest.mark.parametrize(
    "case",
    [
        "Use a rope, e.g. a long one. ¦Roe et al. found it in Fig. 2 of the report.",
        "Roe et al. (2020) agree. ¦The U.S. Army weighs 3.5 kg less.",
        "It opens in May. ¦Twice they told me. ¦Nobody said no. ¦See No. 5 and art. 7 of it.",
        "She lives in the U.S. ¦He does not.",
        "Dr. J. K. Roe left at 5 p.m. Friday. ¦Nobody saw.",
        "It runs on Node.js and ASP.NET now. ¦Call Console.WriteLine() or ann.Roe@example.org.",
        "The gate was shut.¦Then it rained.",
        "It was built in 1999.¦The roof came later.",
        "They sold it to the BBC.¦Nobody minded.",
        'She said "Stop." ¦He did.',
        'She said "Stop."¦He did.',
        'She left.¦"Stop," he said.',
        "She said “Stop.” ¦He did.",
        '"Why?" she asked. ¦Nobody knew.',
        '"It is late. ¦We are tired. ¦Go home," he said.',
        "It fell (not far. Just a bit) and broke. ¦(Nobody cared.) ¦We left.",
        "It was the dog's. ¦It's gone now.",
        "Wait... what is it? ¦A **bold claim.** ¦Another.",
        "今天下雨。¦我们不去！¦好吗？¦“好。”¦他走了。",
        "今日は晴れ。¦「はい。」と言った。¦ところが雨だ。",
        "Café 🙂 is open.\u00a0¦Crème costs\u20093 €. ¦Go! 🎉",
        "the u.s. army paid 3.5 million . ¦he said no . ¦then he left !",
        "see fig . 2 and roe et al . , 2020 . ¦it works .",
        '" it is late . " ¦he left . ¦" why ? " she asked .',
        "`` it is late . '' ¦he left .",
        "it rained. ¦we stayed in.",
        "Roe et al. [7] found rot. ¦See Eq. [3] for it.[4] ¦It spread. [5, 6] ¦We left.",
        "It is barred by Cal. Civ. Proc. Code § 335.1. ¦See Fed. R. Evid. 403. ¦Id. at 12.",
        "See Tex. Bus. & Com. Code Ann. § 17.50 (West 2011). ¦It applies.",
        "Roe Mfg. Co. v. Am. Pier Ass'n, 12 Cal. App. 4th 55, 60 (1993), agrees. ¦We do not.",
        "See 85 Fed. Reg. 1200 and Treas. Reg. § 1.61-1. ¦Both apply.",
        "It is in J. Mar. Eng. 12, 3 (2019). ¦We read it.",
        "Sales were EUR 4 mln. against 3 bln. last year, excl. tax. ¦Est. $2 is owed.",
        "It cost 5 mn. ¦Nobody paid approx. 20% of it. ¦The govt. paid.",
        "It is $2 bn. (up 4%) this yr. and approx. EUR 4m next. ¦See Figs. 2 and 3.",
        "Piers rot.1,2 ¦Some fall.",
        "We met in Lisbon. ¦40 people came. ¦They thanked Tom. ¦Dr. Roe, 45, left.",
        "It was made in the U.S. ¦In 2015 it broke.",
        "We saw the pier. ¦it was rotten. ¦nobody minded.",
    ],
)
def test_running_text(case):
    expected = [piece.strip() for piece in case.split("¦")]
    assert list(split(case.replace("¦", "")).texts) == expected


@pytest.mark.parametrize("marker", ["- ", "* ", "• ", "•", "1. ", "12) ", "(a) ", "  - [x] ", "> "])
def test_a_list_marker_is_not_a_sentence(marker):
    text = f"{marker}Pack the tent\n{marker}Check the stove.\n{marker}leave early"
    assert split(text).texts == ("Pack the tent", "Check the stove.", "leave early")


@pytest.mark.parametrize(
    "text",
    ["Go. 1. Pack it. 2. Leave.", "1. Go. 2. Pack it. 3. Leave.", "• Go. • Pack it. • Leave."],
)
def test_a_list_run_into_one_line(text):
    assert split(text).texts == ("Go.", "Pack it.", "Leave.")


def test_a_short_item_is_one_unit():
    assert split("- Go. Now.\n- Pack it.").texts == ("Go. Now.", "Pack it.")


@pytest.mark.parametrize("change", [str, str.lower])
@pytest.mark.parametrize("ending", ["", " ."])
def test_highlights_without_full_stops(change, ending):
    lines = [
        change('The mayor calls the new bridge across the estuary "a triumph"'),
        change("Engineers say that it will carry trams within the year"),
        change("Tolls will be charged on weekdays and public holidays alike"),
    ]
    text = "\n".join(lines) if not ending else "\n".join(line + ending for line in lines)
    assert list(split(text).texts) == [line + ending for line in lines]


PROSE = [
    "The harbour board met on Tuesday to hear from Dr. Roe, who had surveyed the north pier in "
    "March. She found rot in 14 of the 60 piles, and worm in most of the rest. Repairs would "
    "close the landing stage that the Western Isles Ferry Company has used since 1921.",
    "The board asked for a second opinion. It meets again in June - after the regatta - to vote.",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("change", [str, str.lower])
@pytest.mark.parametrize("width", [40, 55, 60, 66, 72, 80, 100])
def test_wrapped_text_gives_the_units_of_clean_text(width, change, newline):
    clean = split("\n\n".join(PROSE)).texts
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PROSE)
    found = split(change(wrapped).replace("\n", newline)).texts
    assert len(clean) == 5
    assert [" ".join(text.split()) for text in found] == list(map(change, clean))


def test_one_wrapped_sentence():
    text = "The committee will hold its next public meeting in the town hall with\nMayor Roe."
    assert split(text).texts == (text,)


def test_a_turn_is_one_unit_and_holds_its_speaker():
    source = split("Host: Hello. Are you there?\r\nCaller 2: yes\r\n[01:05] Host: 🙂")
    assert [(s.text, s.speaker, s.time) for s in source.sentences] == [
        ("Host: Hello. Are you there?", "Host", None),
        ("Caller 2: yes", "Caller 2", None),
        ("[01:05] Host: 🙂", "Host", 65),
    ]


def test_a_long_turn_is_split_and_keeps_its_speaker():
    source = split(f"Chair: {PROSE[0]} {PROSE[1]}\nClerk: Noted.")
    assert [s.speaker for s in source.sentences] == ["Chair"] * 5 + ["Clerk"]


@pytest.mark.parametrize(
    "text",
    [
        "Background: Piers rot.\nMethods: We looked.\nResults: They had.",
        "It rained.\nOne thing was clear: the roof leaked.\nWe left.\nThey stayed.",
    ],
)
def test_prose_has_no_speakers(text):
    assert {s.speaker for s in split(text).sentences} == {None}


@pytest.mark.parametrize(
    "heading",
    ["## Rent and Costs", "**Rent and Costs**", "Rent and Costs\n---", "2. Rent and Costs"],
)
def test_sections(heading):
    source = split(f"This is a lease.\n\n{heading}\nRent is due monthly. It is fixed.")
    assert [(s.text, s.section) for s in source.sentences] == [
        ("This is a lease.", None),
        ("Rent and Costs", "Rent and Costs"),
        ("Rent is due monthly.", "Rent and Costs"),
        ("It is fixed.", "Rent and Costs"),
    ]


@pytest.mark.parametrize(("number", "section"), [("2.1.", "Who pays"), ("2.1", "2.1 Who pays")])
def test_numbered_sections(number, section):
    assert split(f"It is a lease.\n{number} Who pays\nWe do.").sentences[-1].section == section


def test_given_sentences_keep_their_indices():
    sentences = ("One. Two.", "", " - three\nfour ", "...", "One. Two.")
    assert split(sentences).texts == sentences


def test_given_turns_have_speakers():
    assert [s.speaker for s in split(("A: Hi.", "More.", "B: Yes.")).sentences] == ["A", "A", "B"]


def test_several_sources():
    source = split("No stop here", ("Given.",), "Last one. Really.")
    assert (source.parts, [s.part for s in source.sentences]) == (3, [0, 1, 2, 2])


def test_a_sentence_takes_the_mark_at_its_start():
    marks = (Mark(0, page=1), Mark(14, page=2))
    source = split("It began. Then it went on. It ended.", marks=marks)
    assert [s.page for s in source.sentences] == [1, 1, 2]


@pytest.mark.parametrize("language", ["de", "DE", "de-AT", "de_DE", "deu", "ger"])
def test_the_language_picks_the_abbreviations(language):
    text = "Am 3. Mai kam sie bzw. Dr. Roe. Das war gut."
    assert len(split(text, language=language).texts) == 2
    assert len(split(text).texts) > 2


@pytest.mark.parametrize("language", ["German", "zz", "und"])
def test_what_is_no_language_code_is_refused(language):
    with pytest.raises(InputError, match="language code"):
        split("Gut.", language=language)


def test_a_language_without_rules_gets_a_warning(caplog):
    assert split("Det regnar. Vi går.", language="swe-FI").texts == ("Det regnar.", "Vi går.")
    assert "no abbreviations" in caplog.text


def test_ligatures_are_matched_as_letters_and_keep_their_offsets():
    source = split("The ﬁrst oﬀer fell. A ﬂood\xading came.")
    assert source.texts == ("The first offer fell.", "A flooding came.")
    assert source.sentences[1].start == 20


@pytest.mark.parametrize(
    "entries",
    [
        "[1] J. Roe and A. Poe, “Rot in piers,” Marine Works, vol. 3, pp. 1-9,\nspring issue.",
        "Roe J, Poe A. Rot in piers. Mar Works. 2019;3:1-9.\n\nPoe A. Worm. Mar Works. 2020;4:2-3.",
        "- Rot in piers, https://example.org/rot",
    ],
)
@pytest.mark.parametrize("heading", ["## Bibliography", "7. REFERENCES", "**Works Cited**"])
def test_a_bibliography_gives_no_sentences(heading, entries):
    text = f"Piers rot.\n\n{heading}\n{entries}\n\nAppendix A\n\nWe dug."
    source = split(text)
    assert (source.texts, source.text) == (("Piers rot.", "Appendix A", "We dug."), text)


def test_a_clause_on_references_is_no_bibliography():
    text = "It is a lease.\n\nReferences\nReferences to the Rent Act 1977 include its amendments."
    assert len(split(text).texts) == 3


@pytest.mark.parametrize(
    "header",
    [
        *("{name}  {time}", "{name}\t{time}", "{name} ({time}):", "**{name}** {time}"),
        *("{time} {name}", "{time} | {name}", "[{name}] 00:0{time}", "{name} - {time}"),
        *("{name}\n{time}", "0:{time}.0 --> 0:9:9.50\n{name}"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
def test_a_line_of_name_and_time_above_each_turn(header, gap):
    said = [
        ("Is it at 10:30?", "Oro, Ben (Sales)", 5),
        ("see you at 10:30", "Speaker 2", 65),
        ("Good. Bye.", "Oro, Ben (Sales)", 130),
    ]
    text = gap.join(
        header.format(name=name, time=f"{time // 60}:{time % 60:02}") + f"{gap}{words}"
        for words, name, time in said
    )
    assert [(s.text, s.speaker, s.time) for s in split(text).sentences] == said
    assert {s.section for s in split(text).sentences} == {None}


@pytest.mark.parametrize(
    "text",
    [
        "9:00 Welcome\n9:30 Coffee\n10:00 Welcome",
        "Opening 9:00\nThe chair speaks.\nLunch 12:30\nSoup is served.",
        "We met at 9:00\nIt rained.\nWe met at 9:30\nIt had stopped.",
    ],
)
def test_a_timetable_has_no_speakers(text):
    assert split(text).texts == tuple(text.splitlines())


@pytest.mark.parametrize(
    "name", ["Roe, Ann", "Ann (she/her)", "Ann | head of sales and ops", "+44 20 7946", "🌻 Ann"]
)
def test_display_names(name):
    source = split(f"Max: Hello.\n{name}: Hi.\nMax: Bye.")
    assert [s.speaker for s in source.sentences] == ["Max", name, "Max"]


def test_text_without_punctuation_still_has_positions():
    texts = split("word " * 2000).texts
    assert max(map(len, texts)) <= LONGEST_SENTENCE
    assert " ".join(texts).split() == ["word"] * 2000


def test_half_an_emoji_is_replaced():
    assert split("It was cut \ud83d. Next.").texts == ("It was cut \ufffd.", "Next.")


@pytest.mark.parametrize(
    "source", ["a" * (DOCUMENT_CHARACTERS + 1), "a\r" * (DOCUMENT_BREAKS + 1)], ids=len
)
def test_limits(source):
    with pytest.raises(InputError, match="document d is over the limit"):
        split(source)


def test_too_many_sentences(monkeypatch):
    monkeypatch.setattr("sumtrace.text.splitting.sources.DOCUMENT_SENTENCES", 2)
    with pytest.raises(InputError, match="over the limit of 2 sentences"):
        split("One. Two.", "Three.")


PIECES = [
    *".!?\"'“”()。\n\r\t #*->:1é🙂\u00a0\u2028ß",
    " . ",
    "word",
    "Word",
    "e.g.",
    "A: ",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text())
def test_sentences_are_ordered_trimmed_slices(text):
    sentences = split(text).sentences
    assert all(s.text and s.text == s.text.strip() for s in sentences)
    assert all(a.end <= b.start for a, b in pairwise(sentences))


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_no_word_is_lost(text):
    assert sum(unit.count("ord") for unit in split(text).texts) == text.count("ord")


def test_a_meetings_date_is_no_turn_and_a_lowercase_name_is_one():
    text = "3 May, 2:00PM\nIda started transcription\nIda 0:03\nHi.\nmax 0:11\nHo.\nIda 0:20\nBye."
    assert [(s.text, s.speaker) for s in split(text).sentences] == [
        ("3 May, 2:00PM", None),
        ("Hi.", "Ida"),
        ("Ho.", "max"),
        ("Bye.", "Ida"),
    ]
