"""A source, read once for all its summaries. Its last sentence is followed by its first."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.lexicon import Lexicon, Sentences
from sumtrace.attribution.matches import pooled
from sumtrace.backends.static import unit
from sumtrace.text.splitting.speakers import turns
from sumtrace.text.voices import names_by_label, said
from sumtrace.types.base import Floats, Ints

_FIRST_PERSON = frozenset(["i", "me", "my", "we", "our", "ich", "wir", "je", "nous", "yo"])


@dataclass(frozen=True, slots=True)
class Ring:
    """A source's distinct sentences, and the order that they come in."""

    texts: tuple[str, ...]  # (distinct,) each with its speaker's name
    spoken: tuple[str, ...]  # (distinct,) without it
    sentences: Sentences  # (distinct,)
    kinds: Ints  # (source,) which distinct sentence stands in each place
    means: Floats  # (distinct, width) each one's mean word vector, of unit length
    centre: Floats  # (width,) the direction that they share
    speakers: Sentences  # the labels, of which the first is nobody's, then the names they give
    speaker: Ints  # (2, distinct) the label of who says each, and the name that they go by
    first_person: Floats  # (distinct,) 1 where the speaker says "I"
    question: Floats  # (distinct,) 1 for a question
    dialogue: float  # the share of the distinct sentences that have a speaker

    @property
    def is_dialogue(self) -> bool:
        return self.dialogue > 0.5


def read_ring(
    source: tuple[str, ...], speakers: tuple[str | None, ...] | None, lexicon: Lexicon
) -> Ring:
    """Read a source. Without `speakers`, they are taken from the labels that open its sentences."""
    names = speakers or [turn and turn.speaker for turn in turns(source)]
    distinct: dict[tuple[str, str], int] = {}
    kinds = [
        distinct.setdefault((said(text, name), name or ""), len(distinct))
        for text, name in zip(source, names, strict=True)
    ]
    called = names_by_label(source, names)
    labels = [name for _, name in distinct]
    people = {name: lexicon.words(name) for name in ("", *labels, *called.values())}
    numbers = {name: number for number, name in enumerate(people)}
    worded = [lexicon.words(text) for text, _ in distinct]
    first_person = [
        bool(name) and not _FIRST_PERSON.isdisjoint(words)
        for name, words in zip(labels, worded, strict=True)
    ]
    sentences = lexicon.sentences(
        [
            [*people[name], *people[called.get(name, "")], *words] if own else words
            for name, words, own in zip(labels, worded, first_person, strict=True)
        ]
    )
    means = pooled(sentences, sentences.rarity**2)
    return Ring(
        texts=tuple(f"{name}: {text}" if name else text for text, name in distinct),
        spoken=tuple(text for text, _ in distinct),
        sentences=sentences,
        kinds=np.array(kinds),
        means=unit(means),
        centre=unit(means.sum(axis=0, keepdims=True))[0],
        speakers=lexicon.sentences(list(people.values())),
        speaker=np.array([[numbers[name], numbers[called.get(name, name)]] for name in labels]).T,
        first_person=np.array(first_person, dtype=np.float32),
        question=np.array([text.endswith(("?", "？")) for text, _ in distinct], dtype=np.float32),
        dialogue=sum(bool(name) for _, name in distinct) / len(distinct),
    )


def around(values: Floats, radius: int) -> Floats:
    """Average the neighbours within `radius` of each place of the last axis, without itself."""
    size = values.shape[-1]
    radius = min(radius, (size - 1) // 2)
    if not radius:
        return np.zeros_like(values)
    wrapped = np.concatenate([values[..., -radius - 1 :], values, values[..., :radius]], axis=-1)
    sums = np.cumsum(wrapped, axis=-1, dtype=np.float64)
    others = sums[..., 2 * radius + 1 :] - sums[..., :size] - values
    return np.asarray(others / (2 * radius), dtype=np.float32)


def widened(values: Floats, step: int) -> Floats:
    """Take the largest of each place's value and those `step` places before and after it."""
    wide: Floats = np.maximum(turned(values, step), turned(values, -step))
    return np.maximum(wide, values, out=wide)


def turned(values: Floats, step: int) -> Floats:
    """Move each place of the last axis on by `step`, as `np.roll` does in four times as long."""
    cut = -step % values.shape[-1]
    return np.concatenate([values[..., cut:], values[..., :cut]], axis=-1)
