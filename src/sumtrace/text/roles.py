"""Speakers' roles, by which they can be compared between documents."""

from collections import Counter
from collections.abc import Sequence

from sumtrace.types.text import Sentence


def speaker_roles(sentences: Sequence[Sentence]) -> dict[str, str]:
    """Give the speaker in each role, or nothing for fewer than two speakers."""
    said = Counter[str]()
    for sentence in sentences:
        if sentence.speaker:
            said[sentence.speaker] += sentence.end - sentence.start  # a run without text has these
    if len(said) < 2:
        return {}
    by_length = sorted(said, key=said.__getitem__)
    return {
        "(first to speak)": next(iter(said)),
        "(last to join)": next(reversed(said)),
        "(says most)": by_length[-1],
        "(says least)": by_length[0],
    }
