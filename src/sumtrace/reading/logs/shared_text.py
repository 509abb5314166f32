"""How much of a prompt's start and end the other prompts of a log have too."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from zlib import crc32

INSTRUCTION_CHARACTERS = 20_000  # before a source, and after it

_SEVERAL = 3
_SAMPLE = 200  # prompts that are kept to compare with


class SharedText:
    """A sample of a log's prompts, of a size that does not grow with the log."""

    def __init__(self, prompts: Iterable[str] = ()) -> None:
        self._sample: list[tuple[int, str, str]] = []
        self._heads: list[str] = []
        self._tails: list[str] = []  # reversed
        for prompt in prompts:
            self.add(prompt)

    def add(self, prompt: str) -> None:
        """Keep the prompts with the least hashes, so that the order of rows does not matter."""
        entry = crc32(prompt.encode(errors="replace")), *_ends(prompt)
        index = bisect_left(self._sample, entry)
        if index < _SAMPLE and self._sample[index : index + 1] != [entry]:
            self._sample.insert(index, entry)
            insort(self._heads, entry[1])
            insort(self._tails, entry[2])
            if len(self._sample) > _SAMPLE:
                _, head, tail = self._sample.pop()
                self._heads.remove(head)
                self._tails.remove(tail)

    def head(self, prompt: str, *, under: int | None = None) -> int:
        """Return the length of the start that `prompt` shares with several others.

        With `under`, those that share so many characters count as one.
        """
        return _shared(_ends(prompt)[0], self._heads, under)

    def tail(self, prompt: str, *, under: int | None = None) -> int:
        """Return the same of its end."""
        return _shared(_ends(prompt)[1], self._tails, under)


def _ends(prompt: str) -> tuple[str, str]:
    return prompt[:INSTRUCTION_CHARACTERS], prompt[: -INSTRUCTION_CHARACTERS - 1 : -1]


def _shared(text: str, ordered: list[str], under: int | None) -> int:
    if under is not None:
        ordered = sorted(
            [text, *(other for other in ordered if not other.startswith(text[:under]))]
        )
    if len(ordered) < 2:
        return 0
    # In sorted order, the texts that share most with this one stand around it.
    several = min(len(ordered), _SEVERAL)
    at = bisect_left(ordered, text)
    around = ordered[max(0, at - several) : at + several]
    return sorted(_common(text, other) for other in around)[-several]


def _common(text: str, other: str) -> int:
    """Return the length of the start that two texts have in common."""
    return bisect_left(range(len(text)), True, key=lambda n: not other.startswith(text[: n + 1]))
