"""What was taken out of the texts before they were measured."""

from collections import Counter
from collections.abc import Iterator

from sumtrace.text.splitting.bibliographies import bibliography_spans
from sumtrace.types.text import Row
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.result import Removal
from sumtrace.verbs.audit.worker import TracedRow

_EXAMPLES = 5  # of each kind and system
_LONGEST = 300  # characters of an example


class Removals:
    def __init__(self, keep_text: bool) -> None:
        self._most = _EXAMPLES if keep_text else 0
        self._counts: Counter[tuple[str, str | None]] = Counter()
        self._examples: dict[tuple[str, str | None], dict[str, None]] = {}

    def add(self, number: int, traced: TracedRow) -> None:
        for kind, system, text in _removed(traced.row):
            self._counts[kind, system] += 1
            examples = self._examples.setdefault((kind, system), {})
            if len(examples) < self._most:
                examples[text[:_LONGEST]] = None

    def fields(self, totals: Totals) -> Fields:
        removed = tuple(
            Removal(kind=kind, system=name, count=count, examples=tuple(self._examples[kind, name]))
            for (kind, name), count in self._counts.items()
        )
        return Fields(audit={"removed": removed})


def _removed(row: Row) -> Iterator[tuple[str, str | None, str]]:
    for text in row.document.instructions:
        yield "instruction", None, text
    for source in row.document.sources:
        for start, end in bibliography_spans(source) if isinstance(source, str) else ():
            yield "bibliography", None, "".join(source[start:end])
    for name, summary in row.summaries.items():
        for stretch in summary.set_aside:
            yield stretch.kind, name, summary.text[stretch.start : stretch.end]
