"""A stretch of a source, as a source of its own."""

from itertools import pairwise

from sumtrace.types.text import Sentence, Source


def part_starts(source: Source) -> list[int]:
    """List the sentences at which another of a row's sources begins."""
    return [i for i, (a, b) in enumerate(pairwise(source.sentences), 1) if a.part != b.part]


def stretch(source: Source, first: int, stop: int) -> Source:
    """Return the sentences from `first` up to `stop`, with the text that holds them."""
    start, end = _boundary(source, first), _boundary(source, stop)
    text = source.text[start:end]
    start = min(end - len(text.lstrip()), source.sentences[first].start)
    sentences = tuple(moved(sentence, -start, 0) for sentence in source.sentences[first:stop])
    return Source(source.text[start:end].rstrip(), sentences)


def _boundary(source: Source, index: int) -> int:
    """Find where sentence `index` begins, with the list marker or heading before it."""
    if index in (0, len(source.sentences)):
        return len(source.text) if index else 0
    start = source.sentences[index].start
    newline = source.text.find("\n", source.sentences[index - 1].end, start)
    return start if newline < 0 else newline


def moved(sentence: Sentence, by: int, part: int) -> Sentence:
    """Return `sentence` with its offsets raised `by` so many characters, in another `part`."""
    return sentence.model_copy(
        update={"start": sentence.start + by, "end": sentence.end + by, "part": part}
    )
