"""The documents that a page lets its reader open, as JSON for the page's script."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass

from sumtrace.files.runs import Run
from sumtrace.reporting.places import place
from sumtrace.types.traced import TracedDocument, TracedSummary

MOST_DOCUMENTS = 1_000
MOST_BYTES = 8_000_000  # a browser reads all of it before the explorer starts
_EXTREME_EVERY = 5  # of a sample, one document in this many is there for its large shift


@dataclass(frozen=True)
class Explorer:
    """The script reads `index` at once, and each of `documents` only when it is needed."""

    index: str
    documents: Sequence[str]
    note: str = ""
    browsing: bool = True  # False for a lone summary


def explore_document(document: TracedDocument) -> Explorer:
    return Explorer(_json([_entry(document)]), [_body(document)], browsing=False)


def explore_run(run: Run, seed: int) -> Explorer:
    shifts = run.shifts()
    extremes = _by_shift(shifts)[: MOST_DOCUMENTS // _EXTREME_EVERY]
    order = _sampling_order(extremes, len(shifts), seed)
    kept: dict[int, tuple[object, str]] = {}
    room = MOST_BYTES
    for number, document in zip(order, run.documents(order), strict=False):
        entry, body = _entry(document), _body(document)
        size = len(body.encode()) + len(_json(entry).encode())
        if size <= room:
            kept[number], room = (entry, body), room - size
        elif size < MOST_BYTES // 4:  # one giant must not end the sample
            break
    note = ""
    if len(kept) < len(shifts):
        picked = len(kept.keys() & set(extremes))
        note = (
            f"To keep this file small, the explorer holds {len(kept):,} of the {len(shifts):,} "
            f"documents: {picked:,} of those with the largest shifts, and {len(kept) - picked:,} "
            "others drawn at random. Every figure and table uses all the documents."
        )
    entries = [kept[number] for number in sorted(kept)]
    return Explorer(_json([entry for entry, _ in entries]), [body for _, body in entries], note)


def _by_shift(shifts: Sequence[float]) -> list[int]:
    ranked = sorted(range(len(shifts)), key=lambda number: -shifts[number])
    return ranked[: -(-len(shifts) // _EXTREME_EVERY)]


def _sampling_order(extremes: Sequence[int], total: int, seed: int) -> list[int]:
    """The two kinds are interleaved, so that the mix is the same wherever the room runs out."""
    rest = sorted(set(range(total)) - set(extremes))
    random.Random(seed).shuffle(rest)
    step = _EXTREME_EVERY - 1
    return [
        number
        for turn, extreme in enumerate(extremes)
        for number in (extreme, *rest[turn * step : (turn + 1) * step])
    ]


def _entry(document: TracedDocument) -> dict[str, object]:
    systems = [
        [name, _rounded(each.shift), sum(s.supported is False for s in each.sentences)]
        for name, each in document.summaries.items()
    ]
    return {"id": document.id, "systems": systems}


def _body(document: TracedDocument) -> str:
    source = document.source
    return _json(
        {
            "source": [sentence.text for sentence in source],
            "places": {index: words for index, words in enumerate(map(place, source)) if words},
            "parts": [i for i in range(1, len(source)) if source[i].part != source[i - 1].part],
            "summaries": [
                {
                    "texts": [sentence.text for sentence in each.sentences],
                    "sources": [sentence.sources for sentence in each.sentences],
                    "scores": [[round(x, 2) for x in s.scores] for s in each.sentences],
                    "position": _rounded(each.position),
                    "note": _note(each),
                }
                for each in document.summaries.values()
            ],
        }
    )


def _note(summary: TracedSummary) -> str:
    notes = []
    if cut := summary.truncation:
        notes.append(f"The system saw {cut.kept:.0%} of this source, which was cut by {cut.cause}.")
    if summary.set_aside:
        notes.append(f"Set aside: {', '.join(piece.kind for piece in summary.set_aside)}.")
    return " ".join(notes)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)


def _json(value: object) -> str:
    """With no `<` left in it, no text can close the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return text.encode(errors="backslashreplace").decode()  # half a surrogate pair, as JSON has it
