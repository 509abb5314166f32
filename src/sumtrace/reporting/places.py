"""Pages, times and speakers, in words."""

from datetime import timedelta

from sumtrace.types.text import Sentence


def place(sentence: Sentence) -> str:
    """Where a sentence is in its file, as far as its text does not say."""
    marks = [
        sentence.page is not None and f"page {sentence.page}",
        sentence.time is not None and str(timedelta(seconds=int(sentence.time))),
        sentence.speaker and not sentence.text.startswith(sentence.speaker) and sentence.speaker,
    ]
    return ", ".join(mark for mark in marks if mark)
