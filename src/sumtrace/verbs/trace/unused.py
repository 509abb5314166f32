"""The parts of a source that a summary does not draw on."""

from collections.abc import Sequence
from itertools import groupby

from sumtrace.attribution.spans import Links
from sumtrace.reporting.places import place
from sumtrace.text.words import count_words
from sumtrace.types.text import Sentence
from sumtrace.verbs.trace.result import Stretch, Trace, Unused

_STRETCHES = 3
_LEAST_SHARE = 0.05  # of the source's words; every summary passes over shorter stretches
_OPENING = 60  # characters of a stretch that are quoted


def find_unused(source: Sequence[Sentence], links: Links) -> Unused:
    """Find the longest stretches, the sections and the speakers that gave the summary nothing."""
    used = [given > 0 for given in links.words.sum(axis=0).tolist()]
    words = [count_words(sentence.text) for sentence in source]
    total = max(sum(words), 1)
    runs = [
        list(run) for is_used, run in groupby(range(len(used)), used.__getitem__) if not is_used
    ]
    shares = [sum(words[run[0] : run[-1] + 1]) / total for run in runs]
    stretches = [
        Stretch(first=run[0], last=run[-1], share=round(share, 4))
        for run, share in zip(runs, shares, strict=True)
        if len(run) > 1 and share >= _LEAST_SHARE
    ]
    drawn_on = {sentence.section for sentence, is_used in zip(source, used, strict=True) if is_used}
    # A heading with no text of its own, such as a title above the first section, cannot be missed.
    sections = [
        name
        for name, run in groupby(sentence.section for sentence in source)
        if name and name not in drawn_on and len(list(run)) > 1
    ]
    return Unused(
        stretches=tuple(sorted(stretches, key=lambda stretch: -stretch.share)[:_STRETCHES]),
        sections=tuple(dict.fromkeys(sections)),
        speakers=tuple(source[index].speaker or "" for index in links.left_out),
    )


def describe_unused(trace: Trace) -> list[str]:
    """Word what the summary does not draw on, a line for each thing."""
    lines = []
    for stretch in trace.unused.stretches:
        first = trace.source[stretch.first]
        text = " ".join(first.text.split())
        opening = text if len(text) <= _OPENING else f"{text[:_OPENING].rstrip()}…"
        where = f" ({place(first)})" if place(first) else ""
        lines.append(
            f"Sentences {stretch.first} to {stretch.last}, {stretch.share:.0%} of the words, "
            f'from "{opening}"{where}'
        )
    for kind, names in [("Sections", trace.unused.sections), ("Speakers", trace.unused.speakers)]:
        if names:
            lines.append(f"{kind}: {'; '.join(names)}")
    return lines
