from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumtrace.text.limits import SUMMARY_CHARACTERS, SUMMARY_SENTENCES
from sumtrace.text.replies.cleaning import split_summary

BODY = "The pier is rotten. Repairs start in May."


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Here is a summary:\n\n{}", ["preamble"]),
        ("Here is a summary: {}", ["preamble"]),
        ("Here's a brief summary of the article.\n{}", ["preamble"]),
        ("Here is a summary of the U.S. report:\n{}", ["preamble"]),
        ("Sure! Here's a summary of the report in 20 words:\n{}", ["preamble", "preamble"]),
        ("Sure, I'd be happy to help! Here are the key points:\n{}", ["preamble", "preamble"]),
        ("**Summary:** {}", ["preamble"]),
        ("TL;DR: {}", ["preamble"]),
        ("Hier ist eine Zusammenfassung des Textes:\n{}", ["preamble"]),
        ("# Summary\n{}", ["heading"]),
        ("**Harbour News**\n\n{}", ["heading"]),
        ("1. **Harbour:**\n{}", ["heading"]),
        ("Harbour\n=======\n{}", ["heading"]),
        ("Decisions taken:\n{}", ["heading"]),
        ("## Harbour\nHere is a summary of the main points:\n{}", ["heading", "preamble"]),
        ("<think>It is about a pier.\nHm.</think>\n{}", ["think block"]),
        ("It is about a pier.</think>Summary: {}", ["think block", "preamble"]),
        ("```text\n{}\n```", ["markup", "markup"]),
        ("Sure!\n```\nSummary: {}", ["preamble", "markup", "preamble"]),
        ("{}</s>", ["markup"]),
        ("{}\n\nI hope this helps! Let me know if you need more.", ["sign-off", "sign-off"]),
        ("{}\n\n---\n", []),
    ],
)
def test_what_surrounds_a_summary_is_set_aside(text, kinds, newline):
    summary = split_summary(text.format(BODY).replace("\n", newline))
    assert summary.texts == ("The pier is rotten.", "Repairs start in May.")
    assert [stretch.kind for stretch in summary.set_aside] == kinds


@pytest.mark.parametrize(
    "text",
    [
        "Here, we show that piers rot.",
        "Here is where the pier once stood.",
        "Sure enough, the pier fell.",
        "Summary judgment was granted to the harbour board.",
        "Highlights of the regatta included a raft race.",
        "In summary, the pier is rotten.",
        "Police: the pier is closed",
        "I can't believe that the pier fell, the mayor said.",
        "Unfortunately, the pier fell.",
        "**The pier is rotten and must be closed.**",
        "#1 on the list is the pier.",
    ],
)
def test_claims_are_kept(text):
    assert [sentence.text for sentence in split_summary(text).sentences] == [text]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, "empty summary"),
        (" \n", "empty summary"),
        ("...", "empty summary"),
        (("", " "), "empty summary"),
        ("Here is a summary:", "empty apart from its preamble"),
        ("<think>Let me see. The pier", "empty apart from its think block"),
        ("I'm sorry, but I can't help with that.", "refused"),
        ("I apologize, but I cannot provide a summary of this. It is offensive.", "refused"),
        ("As an AI language model, I am unable to summarize this text.", "refused"),
        ("<think>No.</think>I can’t assist with that request.", "refused"),
        (("I cannot summarize this.",), "refused"),
        pytest.param("a" * (SUMMARY_CHARACTERS + 1), "over the limit", id="characters"),
        pytest.param("Go\n" * (SUMMARY_SENTENCES + 1), "over the limit", id="sentences"),
    ],
)
def test_unusable(text, reason):
    summary = split_summary(text)
    assert summary.sentences == ()
    assert reason in summary.unusable


def test_given_sentences_are_not_split_again():
    assert split_summary(("One. Two.", "", "Three")).texts == ("One. Two.", "Three")


PIECES = [*".:\n\r #*-🙂", "<think>", "</think>", "Summary", "Here is a ", "Sure!", "claim", "```"]
PIECES += ["|", "\n|-|\n", "[1]", "\nSources:\n", "<n>", "===", "**"]


@settings(derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_every_claim_is_a_sentence_or_set_aside_and_never_both(text):
    summary = split_summary(text)
    assert bool(summary.sentences) != bool(summary.unusable)
    assert all(summary.text[s.start : s.end] == s.text for s in summary.sentences)
    apart = [stretch for stretch in summary.set_aside if stretch.kind != "citation marker"]
    spans = sorted((span.start, span.end) for span in (*summary.sentences, *apart))
    assert all(a[1] <= b[0] for a, b in pairwise(spans))
    assert sum(text[start:end].count("claim") for start, end in spans) == text.count("claim")
