"""What a network reads of each example: sentence vectors, or words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sumtrace.protocols import Progress
from sumtrace.store.cache import Cache, digest
from sumtrace.summarizers.lexical import LearnedTerms, Words, read_words, terms
from sumtrace.summarizers.vectors import Vectors
from sumtrace.types.base import Bools, Floats
from sumtrace.verbs.train.examples import AT_ONCE, Example

_LEXICON_TERMS = 16_000
_LEXICON_DOCUMENTS = 12_000
_FEWEST_DOCUMENTS_FOR_A_TERM = 4


@dataclass(frozen=True, slots=True)
class Item:
    example: Example
    inputs: Words | Floats
    kept: Bools | None = None  # with words: which of them the reference has too


def vector_items(
    examples: Sequence[Example], vectors: Vectors, cache: bool, progress: Progress
) -> list[Item]:
    store = Cache("sentence-vectors", enabled=cache)
    items = []
    for start in range(0, len(examples), AT_ONCE):
        batch = [(digest(vectors.revision, e.key.hex()), e) for e in examples[start:][:AT_ONCE]]
        stored = store.get(key for key, _ in batch)
        new = {key: vectors.embed(e.texts).tobytes() for key, e in batch if key not in stored}
        store.put(new)
        for key, example in batch:
            flat = np.frombuffer(stored.get(key) or new[key], dtype=np.float16)
            items.append(Item(example, flat.reshape(len(example.texts), -1)))
        progress("Averaging word vectors", len(items), len(examples))
    return items


def word_items(
    examples: Sequence[Example], lexicon: LearnedTerms, progress: Progress
) -> list[Item]:
    items = []
    for example in examples:
        words, wanted = read_words(example.texts, lexicon), set(terms(" ".join(example.reference)))
        kept = np.array([term in wanted for term in words.terms])
        items.append(Item(example, replace(words, terms=()), kept))
        progress("Counting words", len(items), len(examples))
    return items


def build_lexicon(examples: Sequence[Example]) -> LearnedTerms:
    sample = examples[:: -(-len(examples) // _LEXICON_DOCUMENTS)]
    counts = Counter(term for example in sample for term in set(terms(" ".join(example.texts))))
    common = [term for term, count in counts.items() if count >= _FEWEST_DOCUMENTS_FOR_A_TERM]
    common = sorted(common, key=lambda term: (-counts[term], term))[:_LEXICON_TERMS]
    # An unlisted term is taken to be half as common as the rarest that is listed.
    documents = [counts[common[-1]] / 2 if common else 0.5, *(counts[term] for term in common)]
    return LearnedTerms(("", *common), np.log(len(sample) / np.array(documents)).astype(np.float32))
