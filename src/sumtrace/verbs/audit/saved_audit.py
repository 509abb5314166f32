"""A saved audit as a corpus, to audit its texts again with today's method."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby, islice
from pathlib import Path
from typing import TypeGuard

from sumtrace.errors import InputError
from sumtrace.store.runs import DOCUMENTS, RESULT, read_run
from sumtrace.types.base import Invocation, Skipped
from sumtrace.types.generation import Usage
from sumtrace.types.points import FACTS, KEY_POINTS, MUST_COVER, PEERS
from sumtrace.types.settings import Method
from sumtrace.types.text import REFERENCE, Document, Mark
from sumtrace.types.traced import TracedDocument
from sumtrace.verbs.audit.auditor import SOURCELESS
from sumtrace.verbs.audit.decision.entrants import ABSENT
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.audit.settings import Comparison, Default

_OF_THE_TEXTS = ("--limit", "--balance", "--key-points")


def is_run(corpus: object) -> TypeGuard[str | os.PathLike[str]]:
    if not isinstance(corpus, str | os.PathLike):
        return False
    path = Path(corpus).expanduser()
    folder = path.parent if path.name == RESULT else path
    return all(os.path.isfile(folder / name) for name in (RESULT, DOCUMENTS))  # noqa: PTH113


class SavedAudit:
    """Its sentences stay as they were split, so that labels and indices still fit."""

    def __init__(self, path: str | os.PathLike[str], limit: int | None) -> None:
        self._path, self._run = path, read_run(path, [Audit])
        assert isinstance(self._run.result, Audit)
        self.result = self._run.result
        self.total = min(self._run.traced, limit or self._run.traced)
        self._whole = self.total == self._run.traced
        self._ids: set[str] = set()

    def comparison(self, asked: Comparison) -> Comparison:
        """Keep the run's baseline, margins and breakdowns, unless others were given."""
        saved, flags = self.result, self.result.verb_flags
        return Comparison(
            asked.baseline or (saved.baseline if "--baseline" in flags else None),
            saved.margin if isinstance(asked.margin, Default) else asked.margin,
            saved.middle_margin
            if isinstance(asked.middle_margin, Default)
            else asked.middle_margin,
            asked.by or flags.get("--by", ()),
        )

    def invocation(self, called: Invocation) -> Invocation:
        """Say where the texts and key points first came from, for commands that read them anew."""
        saved = self.result
        kept = {k: v for k, v in saved.verb_flags.items() if k in _OF_THE_TEXTS}
        corpus = saved.model_dump(include={"corpus_path", "reading_flags"})
        return called.model_copy(update=corpus | {"verb_flags": kept | called.verb_flags})

    def method(self, asked: Method) -> Method:
        """Keep the language of the run's texts, unless another is asked for."""
        if asked.language != Method.language:
            return asked
        return replace(asked, language=self.result.signature.language)

    def documents(self) -> Iterator[Document]:
        unusable, column = defaultdict(list), self._points_column()
        for skip in self.result.skipped:
            if skip.system not in (None, REFERENCE) and skip.reason != ABSENT:
                unusable[skip.id].append(skip.system)
        for saved in islice(self._run.documents(), self.total):
            if not any(sentence.text for sentence in saved.source):
                raise InputError(
                    f"{self._path}: this run was saved with --no-text, so it has no texts to audit "
                    "again. Audit its corpus instead."
                )
            self._ids.add(saved.id)
            document = _document(saved)
            # A summary that was skipped still covers no key point.
            summaries = dict.fromkeys(unusable[saved.id]) | dict(document.summaries)
            points = tuple(point.text for point in saved.points)
            yield replace(
                document,
                summaries=summaries,
                key_points=points if column == KEY_POINTS else (),
                must_cover=points if column == MUST_COVER else (),
            )

    def _points_column(self) -> str | None:
        """Name the column that takes the saved key points, unless they can be drawn again."""
        origins = {
            each.key_points.origin for each in self.result.systems.values() if each.key_points
        }
        if not origins - {REFERENCE, FACTS, PEERS}:
            return None
        return MUST_COVER if MUST_COVER in origins else KEY_POINTS

    def with_reasons(self, skipped: list[Skipped]) -> list[Skipped]:
        """Join this audit's skips to the saved ones, whose first reasons stand."""
        known = {(skip.id, skip.system) for skip in self.skipped()}
        return self.skipped() + [skip for skip in skipped if (skip.id, skip.system) not in known]

    def skipped(self) -> list[Skipped]:
        """List what was skipped before any tracing, once the documents have been read."""
        return [
            skip
            for skip in self.result.skipped
            if skip.reason not in (SOURCELESS, ABSENT)
            and (skip.id in self._ids if skip.system else self._whole and skip.id not in self._ids)
        ]

    def usage(self) -> dict[str, Usage]:
        """Return what running the systems took, so that their cuts are still said."""
        return {name: each.usage for name, each in self.result.systems.items() if each.usage}


def _document(saved: TracedDocument) -> Document:
    parts = [list(part) for _, part in groupby(saved.source, lambda sentence: sentence.part)]
    starts = accumulate((len(sentence.text) + 1 for sentence in parts[0]), initial=0)
    marks = (
        Mark(start, each.page, each.time, each.speaker, each.section)
        for start, each in zip(starts, parts[0], strict=False)
    )
    summaries = {
        name: tuple(sentence.text for sentence in summary.sentences)
        for name, summary in saved.summaries.items()
    }
    return Document(
        saved.id,
        tuple(tuple(sentence.text for sentence in part) for part in parts),
        reference=summaries.pop(REFERENCE, None),
        summaries=summaries,
        columns=saved.columns,
        marks=tuple(marks),
    )
