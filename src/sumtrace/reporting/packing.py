"""One traced document as compact JSON. scripts/documents.js unpacks it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from sumtrace.reporting.browsing import Facts
from sumtrace.reporting.places import moment
from sumtrace.types.points import third_of
from sumtrace.types.text import Sentence
from sumtrace.types.traced import TracedDocument, TracedSentence, TracedSummary

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def packed(document: TracedDocument, facts: Mapping[str, Facts], to_label: bool = False) -> str:
    """Return the text and links of `document`, with a summary for each system in `facts`."""
    source = document.source
    fields = {
        "source": [sentence.text for sentence in source],
        "moments": {index: words for index, words in enumerate(map(moment, source)) if words},
        **{f"{name}s": _stretches(source, name) for name in ("part", "section", "speaker")},
        "points": [
            [
                point.text,
                point.sources,
                None if point.position is None else third_of(point.position),
            ]
            for point in document.points
        ],
        "summaries": [
            _summary(document.summaries.get(name), each, source, to_label)
            for name, each in facts.items()
        ],
    }
    return inert_json({name: value for name, value in fields.items() if value})


def inert_json(value: object) -> str:
    """Return JSON with no `<` in it, so that no text can close the script element that holds it."""
    text = _ENCODER.encode(value).replace("<", r"\u003c")
    return text.encode(errors="backslashreplace").decode()  # half a surrogate pair, as JSON has it


def _stretches(source: Sequence[Sentence], field: str) -> list[tuple[object, int]]:
    """Return each run of one value with its length, or nothing if no sentence has a value."""
    values = list(map(attrgetter(field), source))
    return [(value, len(list(run))) for value, run in groupby(values)] if any(values) else []


def _summary(
    summary: TracedSummary | None, facts: Facts, source: Sequence[Sentence], to_label: bool
) -> dict[str, object]:
    fields: dict[str, object] = {
        "note": _note(summary, facts),
        "leftOut": [(each.kind, each.name, each.filters) for each in facts.left_out],
    }
    if summary:
        fields["sentences"] = [_sentence(each, source, to_label) for each in summary.sentences]
        fields["covered"] = [int(each.covered) for each in summary.covered]
    return {name: value for name, value in fields.items() if value}


def _sentence(sentence: TracedSentence, source: Sequence[Sentence], to_label: bool) -> list[object]:
    """Offsets are in code points, from the start of their own sentence."""
    best_first = sorted(zip(sentence.sources, sentence.scores, strict=True), key=lambda s: -s[1])
    in_doubt = to_label or sentence.weak or not sentence.sources
    start = sentence.start
    fields: list[object] = [
        sentence.text,
        [(index, round(score, 2)) for index, score in best_first],
        [
            (
                span.start - start,
                span.end - start,
                span.source,
                span.source_start - source[span.source].start,
                span.source_end - source[span.source].start,
            )
            for span in sentence.spans
            if sentence.text
        ],
        [(each.start - start, each.end - start) for each in sentence.unmatched],
        [(each.index, round(each.score, 2)) for each in sentence.candidates if in_doubt],
        int(sentence.weak),
        sentence.skipped,
    ]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _note(summary: TracedSummary | None, facts: Facts) -> str:
    notes = [f"Skipped: {facts.skipped.rstrip('.')}."] if facts.skipped else []
    if summary and (cut := summary.truncation):
        notes.append(f"This source was cut by {cut.cause}, to {cut.kept:.0%} of its length.")
    if summary and summary.set_aside:
        kinds = Counter(piece.kind for piece in summary.set_aside)
        named = (kind if count == 1 else f"{kind} ({count})" for kind, count in kinds.items())
        notes.append(f"Set aside: {', '.join(named)}.")
    return " ".join(notes)
