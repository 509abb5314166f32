"""Who or what gets left out: each speaker's and section's share of a summary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from sumtrace.text.roles import speaker_roles
from sumtrace.text.words import count_words
from sumtrace.types.base import Bools
from sumtrace.types.text import Sentence
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.result import Share
from sumtrace.verbs.audit.worker import TracedRow

Kind = Literal["speaker", "section"]
_KINDS: tuple[Kind, ...] = ("speaker", "section")
_MOST_SHOWN = 12  # of each kind, the ones in most documents
_RAREST_SHOWN = 0.1  # of the documents; a rarer name is more likely chance than a role


class Shares:
    def __init__(self) -> None:
        self._tables: dict[str, dict[tuple[Kind, str], DocumentColumns]] = defaultdict(
            lambda: defaultdict(DocumentColumns)
        )

    def add(self, number: int, traced: TracedRow) -> None:
        source = traced.row.source
        if not any(sentence.speaker or sentence.section for sentence in source.sentences):
            return
        words = np.maximum([count_words(text) for text in source.texts], 1)
        for kind in _KINDS:
            for label, held in _stretches(source.sentences, kind):
                text = words[held].sum() / words.sum()
                for name, each in traced.weights.items():
                    share = each.shares @ held
                    left_out = not share
                    if kind == "speaker":  # one whom the summary names is not left out
                        left_out = held.argmax() in traced.links[name].left_out
                    self._tables[name][kind, label].add(
                        number,
                        text=text,
                        share=share,
                        risks=np.array(each.risks),
                        left_out=left_out,
                    )

    def fields(self, totals: Totals) -> Fields:
        return Fields({name: {"shares": self._shares(name, totals)} for name in totals.tallies})

    def _shares(self, name: str, totals: Totals) -> tuple[Share, ...]:
        tables, documents = self._tables[name], len(totals.tallies[name].placed)
        baseline, estimator = totals.baseline, totals.estimator
        common = sorted(
            (key for key in tables if len(tables[key]) >= _RAREST_SHOWN * documents),
            key=lambda key: -len(tables[key]),
        )
        shown = [
            key for kind in _KINDS for key in [k for k in common if k[0] == kind][:_MOST_SHOWN]
        ]
        others = self._tables[baseline] if name != baseline else {}
        return tuple(_share(*key, tables[key], others.get(key), estimator) for key in shown)


def _stretches(sentences: Sequence[Sentence], kind: Kind) -> Iterator[tuple[str, Bools]]:
    """Yield each speaker's or section's sentences. Names vary between documents, so roles lead."""
    labels = np.array([getattr(sentence, kind) or "" for sentence in sentences], dtype=object)
    roles = speaker_roles(sentences) if kind == "speaker" else {}
    for label, name in (roles | {name: name for name in labels if name}).items():
        yield label, labels == name


def _share(
    kind: Kind,
    label: str,
    table: DocumentColumns,
    other: DocumentColumns | None,
    estimator: Estimator,
) -> Share:
    share, text = Figures.of(table, "share", table["text"]), table["text"]
    paired = share - Figures.of(other, "share", other["text"]) if other else None
    left_out = estimator.rate(table.documents, table["left_out"], np.ones(len(table)))
    return Share(
        kind=kind,
        label=label,
        documents=len(table),
        text_share=text.mean(),
        share=estimator.share(share),
        versus_text=estimator.difference(share - share.exactly(text)),
        versus_baseline=estimator.difference(paired) if paired else None,
        left_out=left_out.value,
        left_out_rate=left_out,
    )
