"""A line is cut only after the source is asked, and one that states anything is never cut."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.text.words import words
from sumtrace.types.text import Document

# Each looks like something that is set aside.
CLAIMS = (
    "Prices rise",
    "Deposit withheld",
    "The tribunal refused summary relief on both claims",
    "The following are shut until Easter",
    "Here are the highlights that the curator chose for the tour",
    "Please let me know if the ferry runs on 9 June",
    "Feel free to park behind the bakery",
    "I will help Una paint the shed",
    "I cannot provide a van this week",
    "Request timed out",
    "Error 503 from the server",
    "Worn gasket in pump two",
    "Overview of the harbour dues for trawlers",
    "Die Fähre fällt am Montag aus",
    "渡轮周一停运",
)
DRESSES = (
    *("{}.", "{}:", "# {}", "### {}:", "**{}**", "**{}:**", "__{}__", "*{}*", "- {}", "> {}"),
    *("1. **{}**", "- **{}:**", "{}\n===", "{}\n---", "```\n{}\n```", "`{}`", "<h2>{}</h2>"),
    *("| {} |\n|---|", "Sources:\n- {}", "[^1]: {}", "**Summary:** {}", "- [x] {}"),
)


def claimed(summary):
    return f" {' '.join(words(' '.join(summary.texts)))} "


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(CLAIMS), st.sampled_from(DRESSES)), min_size=1, max_size=5),
    st.sampled_from(["\n", "\n\n", "\r\n"]),
    st.booleans(),
)
def test_a_reply_that_is_its_own_source_loses_no_claim(lines, gap, source_is_dressed):
    reply = gap.join(dress.format(claim) for claim, dress in lines)
    source = reply if source_is_dressed else "\n".join(f"{claim}." for claim, _ in lines)
    kept = claimed(split_summary(reply, source=source))
    assert all(f" {' '.join(words(claim))} " in kept for claim, _ in lines)


@pytest.mark.parametrize("key", ["summary", "reasoning", "thoughts", "sources"])
def test_nor_under_any_json_key(key):
    for claim in CLAIMS:
        reply = json.dumps({"gist": "The pier is rotten.", key: claim})
        assert claim in split_summary(reply, source=f"The pier is rotten. {claim}.").texts


SOURCE = "The pier is rotten. The council approved a grant of $900. Repairs start in May."


@pytest.mark.parametrize("dress", DRESSES)
@pytest.mark.parametrize(
    "claim",
    [
        *("Grant denied", "Mayor resigns over secret casino deal", "$70 fine"),
        *("Cause: manual payment overlapped", "The judge gave summary judgment against Roe"),
    ],
)
def test_a_false_or_invented_statement_is_a_claim(claim, dress):
    reply = f"{dress.format(claim)}\n\nThe pier is rotten."
    assert f" {' '.join(words(claim))} " in claimed(split_summary(reply, source=SOURCE))


@pytest.mark.parametrize(
    "opening",
    [
        "Here is a summary of the report on the rotten pier:",
        "I cannot provide legal advice, but here is a summary:",
        "I cannot provide legal advice.",
        "I'm sorry, I can't access the link. Here are the main points of the text:",
        "Aquí tienes un resumen breve del artículo:",
        "## Repairs",
        "**Next steps:**",
        "SUMMARY",
        "Here\xa0are\xa0the\xa0key\xa0points:",
    ],
)
def test_what_only_leads_in_is_set_aside(opening):
    summary = split_summary(f"{opening}\n\nThe pier is rotten.", source=SOURCE)
    assert summary.texts == ("The pier is rotten.",)


def test_a_refusal_that_only_explains_itself_is_skipped():
    reply = "I cannot summarize this. I would rather not discuss a rotten pier."
    assert split_summary(reply, source=SOURCE).unusable == "the model refused"


def test_short_json_values_are_read_with_their_keys():
    value = {
        "reasoning": "The user wants a summary. The timber was never treated.",
        "grant": "denied",
        "grant_amount": 900,
        "mood": "sad",
        "confidence": 0.9,
    }
    assert split_summary(json.dumps(value), source=SOURCE).texts == (
        "The timber was never treated.",
        "grant: denied",
        "grant amount: 900",
    )


def test_minutes_with_names_in_brackets_are_no_list_of_sources():
    reply = "- Talks with [PERSON2] go on.\n- [PERSON2] joins late"
    assert len(split_summary(reply).sentences) == 2


@pytest.mark.parametrize("heading", ["Footnotes", "References and notes"])
def test_a_footnote_that_says_something_is_source(heading):
    notes = ["[1] The grant hides a loan from the mayor.", "[3] Two piles have already given way."]
    cited = ["[2] Roe, J. (2019). Piers. Harbour Press.", "[4] Poe, A. (2001). Rot. pp. 3-9."]
    text = "\n".join([SOURCE, "", heading, *sorted(notes + cited)])
    found = " ".join(split_source(Document("a", (text,))).texts)
    assert all(note[4:] in found for note in notes)
    assert "Roe" not in found
    assert "Poe" not in found


@pytest.mark.parametrize("filler", ["None.", "- N/A", "*Nothing to report.*", "Not mentioned"])
def test_what_fills_an_empty_section_is_set_aside(filler):
    summary = split_summary(f"## State\nThe pier is rotten.\n\n## Costs\n{filler}", source=SOURCE)
    assert summary.texts == ("The pier is rotten.",)
    assert summary.set_aside[-1].kind == "empty section"
