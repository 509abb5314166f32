from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumtrace.summarizers.eligible import ineligible
from sumtrace.summarizers.lexical import terms
from sumtrace.summarizers.selection import Selector
from sumtrace.summarizers.trained import SHIPPED, load_trained
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

ARTICLE = (files("sumtrace") / "samples" / "article.txt").read_text(encoding="utf-8")
SENTENCES = split_source(Document("article", (ARTICLE,))).texts


@pytest.fixture(scope="module")
def shipped():
    return load_trained(None, 3)


def summary(model, sentences):
    return model.summarize(split_source(Document("source", (tuple(sentences),))))


def test_the_shipped_model_is_small_and_has_a_card():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10_000_000
    assert "CNN/DailyMail" in (SHIPPED / "README.md").read_text(encoding="utf-8")


@settings(max_examples=15)
@given(st.permutations(SENTENCES))
def test_order_changes_nothing(shipped, shuffled):
    assert set(summary(shipped, shuffled).text) == set(summary(shipped, SENTENCES).text)


def test_a_long_source_is_read_to_its_end(shipped):
    filler = [f"Oh{n} well{n}." for n in range(5000)]
    assert min(summary(shipped, [*filler, *SENTENCES]).selected) >= len(filler)


@given(st.lists(st.text(max_size=12), max_size=6))
def test_any_text_gives_as_many_sentences_as_it_can(shipped, sentences):
    source = split_source(Document("source", (tuple(sentences),)))
    reply = shipped.summarize(source)
    written = {index for index, text in enumerate(source.texts) if text.strip()}
    assert len(set(reply.selected)) == min(3, len(written - ineligible(source) or written))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "Ferry fares rise as the harbour closes\n\nFerry fares will rise in the spring. The "
            "harbour closes for repairs.\n\n## Ferry fares.\n\nWho Pays The Ferry Fares?\n\n"
            "- fares double for cars",
            ["Ferry fares will", "The harbour", "fares double"],
        ),
        (
            "Ana: Hi Bo, how are you?\nBo: Thanks for calling Quay Ferries, how can I help?\n"
            "Ana: Hello, my ferry is late\nBo: Okay.\nBo: Thanks, it left at six\nAna: Bye!",
            ["Ana: Hello, my", "Bo: Thanks, it"],
        ),
        ("Hello!", ["Hello"]),
    ],
)
def test_no_title_heading_or_bare_greeting_is_picked_while_there_is_anything_else(text, kept):
    picked = load_trained(None, 9).summarize(split_source(Document("source", (text,)))).text
    assert [pick[: len(start)] for pick, start in zip(picked, kept, strict=True)] == kept


def test_the_dial_moves_the_summary():
    first, flat, last = (summary(load_trained(None, 3, x), SENTENCES).selected for x in (5, 0, -9))
    assert sum(first) < sum(flat) < sum(last)


def test_tokenized_text_reads_as_the_original_does():
    original = "“Britain’s well-known ferries don’t run,” she said."
    assert terms(original) == terms("\" britain 's well - known ferries do n't run , \" she said .")


@pytest.mark.parametrize("selection", ["top", "trigram", "coverage"])
def test_redundancy_is_blocked_when_asked(selection):
    texts = ["The ferry left at dawn.", "So the ferry left at dawn.", "Fog closed the port.", "No."]
    picks = Selector(texts).select(np.array([2, 1.9, 1.5, -3]), 2, selection)
    assert picks in ([(0, 1)] if selection == "top" else [(0, 2), (1, 2)])


def test_blocking_still_fills_the_summary():
    assert len(Selector(["a b c"] * 4).select(np.zeros(4), 3, "trigram")) == 3
