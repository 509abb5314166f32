import numpy as np
import pytest

from sumtrace.attribution.spans import link
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.attribution import Attribution, Scores
from sumtrace.types.text import Document

CALL = (
    "Noor: The lease ends on October twenty-third.",
    "Ivo: We paid sixty thousand in rent. The board won't go above sixty-four.",
    "Noor: The lift was stuck for fifty minutes on Thursday, with nine people inside.",
    "Ivo: Twelve tenants complained and 3 shops closed.",
    "Noor: José Araújo of the Harbour Housing Trust will inspect it in an hour.",
    "Ivo: We counted 4,180 visitors, mostly from Norway.",
    "Speaker 7: The spare key costs twelve fifty.",
    "Noor: The roof took two weeks, and cost €900 [15].",
)


def marks(sentence, pick, source=CALL, language="en"):
    whole = split_source(Document("call", (source,)))
    summary = split_summary(("Fine.", sentence))
    picked = np.zeros((2, len(source)))
    picked[1, pick] = 1
    attribution = Attribution(Scores(picked, np.ones(2)), picked, (False, True))
    found = link(summary, whole, attribution, language).unmatched[1]
    assert all(summary.text[each.start : each.end] == each.text for each in found)
    return [each.text for each in found]


@pytest.mark.parametrize(
    ("sentence", "pick"),
    [
        ("The lease ends on Oct. 23.", 0),
        ("The lease ends in October.", 0),
        ("Rent was $60K, and the board's cap is $64K.", 1),
        ("A 50-minute lift fault trapped 9 people on Thursday.", 2),
        ("The lift was stuck for nearly an hour, and 12 tenants complained.", 2),
        ("The first inspection is in 60 minutes, says Ivo.", 4),
        ("An inspection by Jose Araujo (HHT) is due.", 4),
        ("There were about 4,200 visitors, many of them Norwegian.", 5),
        ("There were over 4,000 visitors, one of them from Norway [3].", 5),
        ("Speaker 7 said that a spare key costs $12.50.", 6),
        ("Roof work took 14 days and cost nine hundred euros.", 7),
        ("Action Items: Noor will ask the CFO about the roof.", 7),
        ("2. The roof, in 45 words.", 7),
        ("The repair cost €900.", 6),  # the next turn has it
        ("Finance approved the roof.", 7),
        ("In all, 3 tenants complained.", 3),  # its own source has the figure, for whatever
        ("Ivo to fix lift Thu (50min)", 2),
        ("Insp to follow in 1h", 4),
        ("Tnts to be told of shops", 3),
        ("Cause: lift stuck, 2FA panel down", 2),
        ("Roof took 2/52, per Dr Araújo", 7),
        ("The Landlord's Agent counted **4,180** visitors.", 5),
    ],
)
def test_a_faithful_sentence_has_no_mark(sentence, pick):
    assert marks(sentence, pick) == []


@pytest.mark.parametrize(
    ("sentence", "pick", "wrong"),
    [
        ("The lease ends on August 23.", 0, "August 23"),
        ("The lease ends on October 13.", 0, "October 13"),
        ("The lease ends in March.", 0, "March"),
        ("The board won't go above $74K.", 1, "$74K"),
        ("The lift was stuck for fifty hours.", 2, "fifty hours"),
        ("The lift was stuck on Friday.", 2, "Friday"),
        ("The lift was stuck with nine thousand people inside.", 2, "nine thousand"),
        ("There were 4,200 visitors.", 5, "4,200"),
        ("There were about 6,000 visitors.", 5, "6,000"),
        ("Most visitors came from Chile.", 5, "Chile"),
        ("The roof cost $900.", 7, "$900"),
        ("The roof took three weeks.", 7, "three weeks"),
        ("The roof needed 15 workers.", 7, "15"),
        ("It will be inspected by José Ferreira.", 4, "José Ferreira"),
        ("Greta approved the roof.", 7, "Greta"),
        ("Ondrasek will inspect the roof.", 7, "Ondrasek"),
        ("The roof was mended by Mark.", 7, "Mark"),
        ("The roof cost 900 kroner.", 7, "900 kroner"),
        ("Lift stuck Fri", 2, "Fri"),
        # The source gives each of these values, for something else.
        ("The lift was stuck with twelve people inside.", 2, "twelve"),
        ("Nine tenants complained.", 3, "Nine"),
    ],
)
def test_a_changed_detail_is_marked(sentence, pick, wrong):
    assert marks(sentence, pick) == [wrong]


def test_a_german_noun_is_no_name_but_a_number_is_checked():
    source = ("Die Fähre hat zwanzig Kabinen.",)
    assert marks("Das Schiff hat 20 Kabinen.", 0, source, "de") == []
    assert marks("Das Schiff hat 30 Kabinen.", 0, source, "de") == ["30"]


def test_a_day_before_today_runs_together_with_no_number():
    source = ("Our side led 10-7 yesterday.",)
    assert marks("Our side led by 45 points.", 0, source) == ["45"]


def test_a_people_is_given_by_its_country():
    source = ("The ferry sails from the Netherlands to the U.S. each week.",)
    assert marks("The weekly ferry links Dutch and American ports.", 0, source) == []
    assert marks("The weekly ferry links Greek and American ports.", 0, source) == ["Greek"]


def test_a_code_is_marked_only_against_another_code():
    source = ("The ferry's 4G mast failed.",)
    assert marks("The ferry's 5G mast failed.", 0, source) == ["5"]
