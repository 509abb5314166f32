"""The ways to compose one summary from pieces that `balanced.py` compares. `choose` is shipped."""

import numpy as np

import sumtrace
from sumtrace.store.cache import digest
from sumtrace.summarizers.balancing.choice import PieceSentence, choose
from sumtrace.summarizers.balancing.pieces import cut
from sumtrace.summarizers.stretches import stretch
from sumtrace.summarizers.usage import costing
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document


def chosen(plain, fair, sources):
    return fair.run(sources)


def untold(plain, fair, sources):
    """Choose, with no blank line or other sign of where one article ends."""
    return fair.run([_source(" ".join(source.text.split())) for source in sources])


def merged(plain, fair, sources):
    """Have the system summarize the pieces' summaries, given in an order that hides position."""
    parts = [plain.run([stretch(source, *span) for span in cut(source)]) for source in sources]
    notes = [sorted((" ".join(_sentences(reply)) for reply in own), key=digest) for own in parts]
    replies = plain.run([_source("\n\n".join(own)) for own in notes])
    return [costing(reply, [reply, *own]) for reply, own in zip(replies, parts, strict=True)]


def redrafted(plain, fair, sources):
    """Trace a first draft, ask again for the pieces that it missed, and choose among both."""
    replies = []
    for source, draft in zip(sources, plain.run(sources), strict=True):
        spans, candidates = cut(source), []
        traced = sumtrace.trace(source.texts, _sentences(draft))
        for rank, sentence in enumerate(traced.summary):
            for span in spans:
                if sentence.sources and sentence.sources[np.argmax(sentence.weights)] in range(
                    *span
                ):
                    candidates.append(PieceSentence(sentence.text, span, rank))
        missed = [span for span in spans if span not in {each.piece for each in candidates}]
        more = plain.run([stretch(source, *span) for span in missed])
        for span, reply in zip(missed, more, strict=True):
            candidates += [PieceSentence(text, span, n) for n, text in enumerate(_sentences(reply))]
        kept = choose(candidates, source, len(_sentences(draft)), "en")
        reply = sumtrace.Reply(text=tuple(candidate.text for candidate in kept))
        replies.append(costing(reply, [draft, *more]))
    return replies


def _source(text):
    return split_source(Document("input", (text,)))


def _sentences(reply):
    return split_summary(reply.text).texts


WAYS = {"choose": chosen, "untold": untold, "merge": merged, "redraft": redrafted}
