"""The speakers whom a summary leaves out."""

from collections.abc import Collection, Sequence

from sumtrace.sentences.word_units import words


def named_speakers(speakers: Collection[str], summary: Sequence[str]) -> set[str]:
    """Find the `speakers` whom the sentences of `summary` name, in full or by a part of a name.

    A part counts if no other speaker has it: "Dana" names Dana Ruiz, "speaker" names nobody.
    """
    said = words(" ".join(summary))
    in_order, vocabulary = f" {' '.join(said)} ", set(said)
    parts = {speaker: words(speaker) for speaker in speakers}
    owners = [part for own in parts.values() for part in set(own)]
    return {
        speaker
        for speaker, own in parts.items()
        if (f" {' '.join(own)} " in in_order and not _is_common(own))
        or any(p in vocabulary and owners.count(p) == 1 and not _is_common([p]) for p in own)
    }


def _is_common(name: list[str]) -> bool:
    return len(name) == 1 and (len(name[0]) < 2 or name[0].isdigit())


def left_out_speakers(
    speakers: Sequence[str | None], summary: Sequence[str], used: Collection[int]
) -> tuple[int, ...]:
    """Give the first sentence of each speaker whom `summary` neither names nor draws on.

    `speakers` has one for each source sentence, and `used` the indices of those drawn on.
    """
    silent = set(speakers) - {speakers[index] for index in used} - {None}
    if silent:
        silent -= named_speakers({speaker for speaker in speakers if speaker}, summary)
    return tuple(sorted(map(speakers.index, silent)))
