"""How often `unmatched` marks a faithful sentence, a real error, and a figure changed on purpose.

python scripts/details.py DATA/details/ragtruth.jsonl.gz

Each row has a `document`, and `sentences` that are each {"text", "faithful"}.
"""

import argparse
import calendar
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sumtrace.reading.tables.records import read_records
from sumtrace.verbs.trace.tracer import Tracer

# Plain patterns on purpose: what the product's own reader misses must count against it.
_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve"]
_LISTS = {"word": _WORDS, "month": calendar.month_name[1:], "weekday": calendar.day_name[:]}
_YEAR = r"(?:19|20)\d\d"
_WORD_COUNT = re.compile(r"[ -]words?\b")
_KINDS = {
    "year": re.compile(rf"\b{_YEAR}\b"),
    "digits": re.compile(rf"(?<![\w.,:])(?<![A-Z]-)(?!{_YEAR}\b)\d+(?:[.,]\d+)*\b"),
} | {kind: re.compile(rf"\b(?:{'|'.join(names)})\b") for kind, names in _LISTS.items()}


def changed(sentence: str, source: str, rng: random.Random) -> Iterator[tuple[str, str, int]]:
    """Change one figure: to any other value, and to one that the source gives for something else.

    Yields how it was changed, the new sentence, and the offset of the change.
    """
    figures = [(kind, found) for kind, each in _KINDS.items() for found in each.finditer(sentence)]
    # "Here is a summary in 90 words" says nothing of the source.
    figures = [each for each in figures if not _WORD_COUNT.match(sentence, each[1].end())]
    if not figures:
        return
    kind, old = rng.choice(figures)
    news = {"changed to another value": _another(kind, old[0], rng)}
    if elsewhere := sorted(set(_KINDS[kind].findall(source)) - {old[0]}):
        news["changed to a value from elsewhere in the source"] = rng.choice(elsewhere)
    for how, new in news.items():
        yield how, sentence[: old.start()] + new + sentence[old.end() :], old.start()


def _another(kind: str, old: str, rng: random.Random) -> str:
    if kind in _LISTS:
        return rng.choice([name for name in _LISTS[kind] if name != old])
    if kind == "year":
        return str(int(old) + rng.choice([-5, -3, -2, -1, 1, 2, 3, 5]))
    at = rng.randrange(2 if old[:2].isdigit() and len(old) > 1 else 1)
    return old[:at] + rng.choice([d for d in "123456789" if d != old[at]]) + old[at + 1 :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    tracer, rng = Tracer(), random.Random(0)
    marked: dict[str, list[bool]] = defaultdict(list)
    for _, row in read_records(parser.parse_args().file):
        cases: list[tuple[str, str, int | None]] = []
        for sentence in row["sentences"]:
            text = sentence["text"].strip()
            if any(map(str.isalnum, text)):
                cases.append(("faithful" if sentence["faithful"] else "real error", text, None))
                cases += changed(text, row["document"], rng) if sentence["faithful"] else ()
        trace = tracer.trace(row["document"], [text for _, text, _ in cases])
        for (how, _, at), found in zip(cases, trace.summary, strict=True):
            hits = [at is None or u.start <= found.start + at < u.end for u in found.unmatched]
            marked[how].append(any(hits))
    for how, hits in sorted(marked.items()):
        print(f"{how}: {sum(hits) / len(hits):.1%} marked, of {len(hits):,} sentences")


if __name__ == "__main__":
    main()
