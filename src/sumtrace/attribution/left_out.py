"""The speakers whom a summary leaves out."""

import re
from collections.abc import Collection, Mapping, Sequence

from sumtrace.text.function_words import FUNCTION_WORDS
from sumtrace.text.words import words

_LOWERCASE_WORD = re.compile(r"\b[a-z]+\b")


def named_speakers(speakers: Collection[str], summary: Sequence[str]) -> set[str]:
    """Find the `speakers` whom the sentences of `summary` name, in full or by a part of a name.

    A part counts if no other speaker has it: "Dana" names Dana Ruiz, "speaker" names nobody.
    """
    text = " ".join(summary)
    in_order = f" {' '.join(words(text))} "
    # A part of a name, such as "Will", is one only with its capital.
    vocabulary = set(words(text if text.islower() else _LOWERCASE_WORD.sub("", text)))
    parts = {speaker: words(speaker) for speaker in speakers}
    owners = [part for own in parts.values() for part in set(own)]
    return {
        speaker
        for speaker, own in parts.items()
        if (_is_distinctive(own) and f" {' '.join(own)} " in in_order)
        or any(p in vocabulary and owners.count(p) == 1 and p.isalpha() and p[1:] for p in own)
    }


def _is_distinctive(name: list[str]) -> bool:
    """Say whether a name is one in any case, as "customer" is, but not "will", "a" or "2"."""
    return len(name) > 1 or any(word not in FUNCTION_WORDS and not word.isdigit() for word in name)


def left_out_speakers(
    speakers: Sequence[str | None],
    summary: Sequence[str],
    used: Collection[int],
    names: Mapping[str, str] | None = None,
) -> tuple[int, ...]:
    """Give the first sentence of each speaker whom `summary` neither names nor draws on.

    `speakers` has one for each source sentence, and `used` the indices of those drawn on. `names`
    has the name that a speaker gave, by their label.
    """
    silent = set(speakers) - {speakers[index] for index in used} - {None}
    if silent:
        given = names or {}
        named = named_speakers({*filter(None, speakers), *given.values()}, summary)
        silent -= named | {label for label, name in given.items() if name in named}
    return tuple(sorted(map(speakers.index, silent)))
