"""How much text there is to trace, and how long a method takes over it on this machine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from sumtrace.attribution.attributor import Attributor
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.text.words import count_words
from sumtrace.types.attribution import Pairs
from sumtrace.types.settings import Method
from sumtrace.types.text import Document
from sumtrace.verbs.reproduce.timing import timed

_SAMPLE = 20  # source sentences
_SENTENCES_A_REPLY = 3  # or as many as the reference has, if that is more


@dataclass
class Workload:
    """A method reads each source once, and each pair of sentences once. Both are in characters."""

    sources: int = 0
    pairs: int = 0
    sample: dict[str, None] = field(default_factory=dict)  # some distinct source sentences

    def add(self, source: Sequence[str], summaries: Iterable[str], times: int = 1) -> None:
        length = sum(map(len, source))
        self.sources += times * length
        self.pairs += times * sum(length + len(source) * len(text) for text in summaries)
        if len(self.sample) < 2 * _SAMPLE:
            self.sample |= dict.fromkeys(source[:_SAMPLE])


@dataclass
class Survey:
    """What one corpus holds."""

    documents: int = 0
    references: int = 0
    words: int = 0
    stored: set[str] = field(default_factory=set)
    audit: Workload = field(default_factory=Workload)
    swap: Workload = field(default_factory=Workload)

    def add(self, document: Document, systems: int, language: str) -> None:
        """Count a document, as if `systems` systems had each written like its reference."""
        source = split_source(document, language).texts
        reference = split_summary(document.reference, language).texts
        stored = (split_summary(text, language).texts for text in document.summaries.values())
        reply = max(reference, source[:_SENTENCES_A_REPLY], key=len)
        self.documents += 1
        self.references += bool(reference)
        self.words += sum(map(count_words, source))
        self.stored.update(document.summaries)
        written = {*reference, *(text for summary in stored for text in summary)}
        self.audit.add(source, (*written, *reply * systems))
        # Both orders of a pair are traced to both of its documents.
        self.swap.add(source, reply * systems, times=2 * bool(systems))


@dataclass(frozen=True)
class Pace:
    """A method's seconds for a character of a source, and for one of a pair."""

    source: float
    pair: float

    @classmethod
    def of(cls, method: Method, sentences: Sequence[str]) -> "Pace":
        """Time one summary sentence against half of `sentences`, and four against the rest."""
        attributor = Attributor(method, cache=False)
        attributor.attribute([Pairs(("Load the model.",), ("Load the model now.",))])
        loads, seconds = [], []
        for first, count in ((0, 1), (1, 4)):
            source = tuple(sentences[first::2][:_SAMPLE] or sentences)
            pairs = Pairs(source[:count], source)
            loads.append(load := Workload())
            load.add(pairs.source, pairs.summary)
            seconds.append(timed(partial(attributor.attribute, [pairs]))[1])
        few, many = loads
        # Two equations in two unknowns. Noise must make neither negative.
        scale = many.sources / few.sources
        pair = (seconds[1] - scale * seconds[0]) / max(many.pairs - scale * few.pairs, 1)
        pair = min(max(pair, 0), seconds[1] / many.pairs)
        return cls((seconds[1] - pair * many.pairs) / many.sources, pair)

    def seconds(self, load: Workload) -> float:
        return self.source * load.sources + self.pair * load.pairs
