"""From sentences' scores to the sentences of a summary."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from sumtrace.summarizers.lexical import stems
from sumtrace.types.base import Floats, Ints
from sumtrace.types.training import Selection

# A reference is imagined as this many sentences' worth of words, drawn in proportion to the
# scores. These, and the shortlist, were chosen on validation data.
_DRAWS = 2.0
_REFERENCE_WORDS, _MORE_FOR_EACH_SENTENCE = 8, 15
_SHORTLIST_FOR_EACH_SENTENCE = 5


class Selector:
    """One source, ready to be selected from under many sets of scores.

    No sentence in `excluded` is picked, unless the source has no others.
    """

    def __init__(self, texts: Sequence[str], excluded: Collection[int] = ()) -> None:
        self._texts = texts
        # Ties fall to the alphabet and so never to position. A blank sentence is no candidate.
        alphabetical = sorted(range(len(texts)), key=texts.__getitem__)
        written = [index for index in alphabetical if texts[index].strip()]
        kept = [index for index in written if index not in excluded]
        self._candidates = np.array(kept or written, dtype=int)

    def select(self, scores: Floats, count: int, selection: Selection) -> tuple[int, ...]:
        """Pick `count` sentences in source order, or all of a source that has fewer."""
        ranked = self._candidates[np.argsort(-scores[self._candidates], kind="stable")]
        if count >= len(ranked) or selection == "top":
            picks = list(ranked[:count])
        elif selection == "trigram":
            picks = self._blocking_trigrams(ranked, count)
        else:
            picks = self._covering(ranked, scores, count)
        return tuple(sorted(map(int, picks)))

    @cached_property
    def _stems(self) -> list[list[str]]:
        return [stems(text) for text in self._texts]

    @cached_property
    def _grams(self) -> list[Ints]:
        """Number each sentence's distinct words and bigrams."""
        numbers: dict[object, int] = {}
        return [
            np.array(
                [numbers.setdefault(g, len(numbers)) for g in dict.fromkeys([*s, *pairwise(s)])],
                dtype=int,
            )
            for s in self._stems
        ]

    def _blocking_trigrams(self, ranked: Ints, count: int) -> list[int]:
        """Pass over a sentence that repeats a trigram, unless too few others are left."""
        said: set[tuple[str, ...]] = set()
        picks, blocked = [], []
        for index in ranked:
            sentence = self._stems[index]
            trigrams = set(zip(sentence, sentence[1:], sentence[2:], strict=False))
            if trigrams & said:
                blocked.append(index)
                continue
            said |= trigrams
            picks.append(index)
            if len(picks) == count:
                break
        return (picks + blocked)[:count]

    def _covering(self, ranked: Ints, scores: Floats, count: int) -> list[int]:
        """Greedily raise the expected F1 of words and bigrams against an unseen reference.

        What a pick covers is worth nothing more, which blocks redundancy, and length has a cost.
        """
        shares = np.exp(scores - scores.max())
        sizes = [len(grams) for grams in self._grams]
        drawn = np.bincount(np.concatenate(self._grams), np.repeat(shares / shares.sum(), sizes))
        worth = 1 - np.exp(-_DRAWS * drawn)
        shortlist = ranked[: _SHORTLIST_FOR_EACH_SENTENCE * count]
        held = np.concatenate([self._grams[index] for index in shortlist])
        holder = np.repeat(np.arange(len(shortlist)), [sizes[index] for index in shortlist])
        lengths = np.array([len(self._stems[index]) for index in shortlist])
        hits, length = 0.0, _REFERENCE_WORDS + _MORE_FOR_EACH_SENTENCE * count
        picks: list[int] = []
        for _ in range(count):
            gains = np.bincount(holder, worth[held], len(shortlist))
            # A sentence that adds nothing costs little if it is short, but is the last resort.
            value = np.round((hits + gains) / (length + lengths), 9) * (gains > 0)
            value[picks] = -1
            picks.append(pick := int(value.argmax()))
            hits, length = hits + gains[pick], length + lengths[pick]
            worth[self._grams[shortlist[pick]]] = 0
        return list(shortlist[picks])
