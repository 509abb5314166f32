"""Attributions as the records that are shown and saved."""

from collections.abc import Mapping

from sumtrace.attribution.spans import Links
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats
from sumtrace.types.text import Row, Summary
from sumtrace.types.traced import Candidate, TracedDocument, TracedSentence, TracedSummary

_DECIMALS = 4


def traced_sentences(
    summary: Summary, attribution: Attribution, links: Links, keep_text: bool = True
) -> tuple[TracedSentence, ...]:
    """Record each sentence. Its sources are the method's picks, and any that a phrase adds."""
    support, weak = attribution.scores.support, attribution.weak
    skipped = attribution.scores.skipped
    rounded = attribution.scores.pairs.round(_DECIMALS)
    traced = []
    for at, sentence in enumerate(summary.sentences):
        sources = links.words[at].nonzero()[0]
        words: Floats = links.words[at, sources]
        total = float(words.sum())
        unmatched = links.unmatched[at]
        if not keep_text:
            unmatched = tuple(each.model_copy(update={"text": ""}) for each in unmatched)
        traced.append(
            TracedSentence(
                text=sentence.text if keep_text else "",
                start=sentence.start,
                end=sentence.end,
                sources=sources.tolist(),
                weights=(words / total).tolist(),
                scores=rounded[at, sources].tolist(),
                supported=attribution.supported[at],
                support=None if support is None else round(float(support[at]), _DECIMALS),
                weak=weak[at],
                candidates=tuple(
                    Candidate(index=i, score=rounded[at, i]) for i in links.candidates[at]
                ),
                spans=links.spans[at],
                unmatched=unmatched,
                words=None if support is None else round(total, _DECIMALS),
                skipped=skipped[at] if skipped else None,
            )
        )
    return tuple(traced)


def traced_document(
    row: Row,
    attributions: Mapping[str, Attribution],
    baseline: str | None,
    keep_text: bool,
    links: Mapping[str, Links],
) -> TracedDocument:
    """Record a row's summaries. With no `baseline`, shifts are from the middle."""
    places = {name: each.position for name, each in links.items()}
    origin = 0.5 if baseline is None else places.get(baseline)
    summaries = {}
    for name, summary in row.summaries.items():
        place = places[name]
        summaries[name] = TracedSummary(
            sentences=traced_sentences(summary, attributions[name], links[name], keep_text),
            position=place,
            shift=None if place is None or origin is None or name == baseline else place - origin,
            set_aside=summary.set_aside,
            truncation=row.replies[name].truncation if name in row.replies else None,
            left_out=tuple(row.source.sentences[i].speaker or "" for i in links[name].left_out),
        )
    return TracedDocument(id=row.document.id, source=row.source.sentences, summaries=summaries)
