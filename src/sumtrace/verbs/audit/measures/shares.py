"""Who or what gets left out: each speaker's and section's share of a summary."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np

from sumtrace.sentences.word_units import count_words
from sumtrace.types.base import Bools, Floats
from sumtrace.types.text import Source
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.result import Share
from sumtrace.verbs.audit.tally import RAW, Drawn, Table

Kind = Literal["speaker", "section"]
_KINDS: tuple[Kind, ...] = ("speaker", "section")
_MOST_SHOWN = 12  # of each kind, the ones in most documents
_RAREST_SHOWN = 0.1  # of the documents; a rarer name is more likely chance than a role


class Shares:
    def __init__(self) -> None:
        self._tables: dict[str, dict[tuple[Kind, str], Table]] = defaultdict(
            lambda: defaultdict(Table)
        )

    def add(self, number: int, source: Source, drawn: Mapping[str, Drawn]) -> None:
        if not any(sentence.speaker or sentence.section for sentence in source.sentences):
            return
        words = np.maximum([count_words(text) for text in source.texts], 1)
        shares = {name: each.shares for name, each in drawn.items()}
        for kind in _KINDS:
            for label, held in _stretches(source, kind, words):
                text = words[held].sum() / words.sum()
                for name, share in shares.items():
                    self._tables[name][kind, label].add(number, text=text, share=share @ held)

    def result(
        self, name: str, baseline: str, documents: int, estimator: Estimator
    ) -> tuple[Share, ...]:
        tables = self._tables[name]
        common = sorted(
            (key for key in tables if len(tables[key]) >= _RAREST_SHOWN * documents),
            key=lambda key: -len(tables[key]),
        )
        shown = [
            key for kind in _KINDS for key in [k for k in common if k[0] == kind][:_MOST_SHOWN]
        ]
        others = self._tables[baseline] if name != baseline else {}
        return tuple(_share(*key, tables[key], others.get(key), estimator) for key in shown)


def _stretches(source: Source, kind: Kind, words: Floats) -> Iterator[tuple[str, Bools]]:
    """Each speaker's or section's sentences. Names vary between documents, so roles come first."""
    labels = np.array(
        [getattr(sentence, kind) or "" for sentence in source.sentences], dtype=object
    )
    held = {label: labels == label for label in dict.fromkeys(labels) if label}
    if kind == "speaker" and len(held) > 1:
        by_words = sorted(held, key=lambda label: words[held[label]].sum())
        yield "(first to speak)", next(iter(held.values()))
        yield "(last to join)", next(reversed(held.values()))
        yield "(says most)", held[by_words[-1]]
        yield "(says least)", held[by_words[0]]
    yield from held.items()


def _share(
    kind: Kind, label: str, table: Table, other: Table | None, estimator: Estimator
) -> Share:
    share, text = table["share"], table["text"]
    estimator = estimator.given(len(table))
    versus_baseline = None
    if other and len((rows := table.shared(other))[0]):
        versus_baseline = estimator.difference(share[rows[0]] - other["share"][rows[1]])
    return Share(
        kind=kind,
        label=label,
        documents=len(table),
        text_share=text.mean(),
        share=estimator.share(share),
        versus_text=estimator.difference(share - text[:, None]),
        versus_baseline=versus_baseline,
        left_out=(share[:, RAW] == 0).mean(),
    )
