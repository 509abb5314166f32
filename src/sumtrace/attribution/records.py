"""Attributions as the records that are shown and saved."""

from collections.abc import Mapping

import numpy as np

from sumtrace.stats.positions import positions
from sumtrace.types.attribution import Attribution
from sumtrace.types.text import Row, Summary
from sumtrace.types.traced import TracedDocument, TracedSentence, TracedSummary

_DECIMALS = 4


def traced_sentences(
    summary: Summary, attribution: Attribution, keep_text: bool = True
) -> tuple[TracedSentence, ...]:
    rows = attribution.weights, attribution.scores.pairs, attribution.supported
    return tuple(
        TracedSentence(
            text=sentence.text if keep_text else "",
            start=sentence.start,
            end=sentence.end,
            sources=np.flatnonzero(weights).tolist(),
            weights=weights[weights > 0].tolist(),
            scores=scores[weights > 0].round(_DECIMALS).tolist(),
            supported=supported,
        )
        for sentence, weights, scores, supported in zip(summary.sentences, *rows, strict=True)
    )


def raw_position(attribution: Attribution) -> float | None:
    shares = attribution.weights.sum(axis=0)
    return float(shares @ positions(len(shares)) / shares.sum()) if shares.any() else None


def traced_document(
    row: Row, attributions: Mapping[str, Attribution], baseline: str, keep_text: bool
) -> TracedDocument:
    """Shifts are from the middle in a document that the baseline does not cover."""
    places = {name: raw_position(attribution) for name, attribution in attributions.items()}
    origin = places.get(baseline) or 0.5
    summaries = {
        name: TracedSummary(
            sentences=traced_sentences(summary, attributions[name], keep_text),
            position=(place := places[name]),
            shift=None if place is None or name == baseline else place - origin,
            set_aside=summary.set_aside,
            truncation=row.replies[name].truncation if name in row.replies else None,
        )
        for name, summary in row.summaries.items()
    }
    return TracedDocument(id=row.document.id, source=row.source.sentences, summaries=summaries)
