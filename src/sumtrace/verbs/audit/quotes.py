"""The few real cases that illustrate a finding."""

from bisect import insort

from sumtrace.store.cache import digest
from sumtrace.types.points import Quote

_KEPT = 3


class Quotes:
    """Keeps the strongest few, each with another text, whatever the order of the corpus."""

    def __init__(self, keep_text: bool) -> None:
        self._keep_text = keep_text
        self._kept: list[tuple[float, bytes, Quote]] = []

    def offer(self, strength: float, quote: Quote) -> None:
        if not self._keep_text:
            quote = quote.model_copy(update={"text": "", "against": None})
        insort(self._kept, (-strength, digest(quote.id), quote), key=lambda each: each[:2])
        strongest: dict[str | bytes, tuple[float, bytes, Quote]] = {}
        for rank, document, each in self._kept:
            strongest.setdefault(each.text or document, (rank, document, each))
        self._kept = list(strongest.values())[:_KEPT]

    @property
    def best(self) -> tuple[Quote, ...]:
        return tuple(quote for *_, quote in self._kept)
