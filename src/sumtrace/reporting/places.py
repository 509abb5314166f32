"""Pages, times and speakers, in words."""

from datetime import timedelta

from sumtrace.types.text import Sentence


def place(sentence: Sentence) -> str:
    """Say where a sentence is in its file, as far as its text does not."""
    unnamed = sentence.speaker and not sentence.text.startswith(sentence.speaker)
    return ", ".join(filter(None, [moment(sentence), sentence.speaker if unnamed else ""]))


def moment(sentence: Sentence) -> str:
    """Give a sentence's page, and its time in the recording."""
    marks = [
        sentence.page is not None and f"page {sentence.page}",
        sentence.time is not None and str(timedelta(seconds=int(sentence.time))),
    ]
    return ", ".join(mark for mark in marks if mark)
