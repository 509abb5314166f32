"""Word weights: how near they come to the labels, what rewriting does to them, and their cost.

python scripts/phrases.py DATA
"""

import argparse
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from labelled import SETS, load

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.spans import link
from sumtrace.reading.datasets.published import data_set
from sumtrace.reading.tables.records import read_records
from sumtrace.stats.positions import positions
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.text.words import content_words
from sumtrace.types.text import Document
from sumtrace.verbs.trace.tracer import Tracer

_PADDING = ", which is something that readers may find worth remembering"
REWRITES = {
    "as written": lambda s: s,
    'two joined by "and"': lambda s: [f"{s[0]} and {s[1]}", *s[2:]],
    'all joined by ";"': lambda s: ["; ".join(s)],
    "split at commas": lambda s: [part for text in s for part in text.split(", ")],
    "padded": lambda s: [f"It is worth noting that {s[0]}{_PADDING}", *s[1:]],
}
SUMMARIES = [("cnndm_llm", "gpt-4"), ("cnndm_llm", None), ("samsum", None), ("qmsum", None)]


def against_labels(name: str, folder: Path, limit: int) -> None:
    """Print the error of a summary's position, from the picks and from the words."""
    documents = load(name, folder)[:limit]
    errors, seconds, claims = [], 0.0, 0
    found = Attributor("fast").attribute([each.pairs for each in documents])
    for document, attribution in zip(documents, found, strict=True):
        summary, kept = split_summary(document.claims), attribution.weights.any(axis=1)
        if len(summary.sentences) < len(document.claims) or not kept.any():
            continue
        source = split_source(Document("", (document.source,)))
        place, truth = positions(len(document.source)), document.truth
        words = np.array([max(len(content_words(text)), 1) for text in document.claims])
        labelled = np.average(truth @ place / truth.sum(axis=1), weights=words)
        picks = np.average(attribution.weights @ place, weights=words * kept)
        start = time.process_time()
        errors.append([picks - labelled, link(summary, source, attribution).position - labelled])
        seconds, claims = seconds + time.process_time() - start, claims + len(words)
    cells = [f"{np.abs(each).mean():.3f}; {each.mean():+.3f}" for each in np.array(errors).T]
    _row([name, str(len(errors)), *cells, f"{1000 * seconds / claims:.1f}"])


def rewritten(corpus: str, system: str | None, folder: Path, limit: int) -> None:
    """Print how far each rewriting moves the mean position, and one summary's on average."""
    tracer, moved = Tracer(), []
    for _, row in islice(read_records(data_set(corpus, folder)), limit):
        written = split_summary(row["summaries"][system] if system else row["reference"])
        texts = [text.rstrip(". ") for text in written.texts]
        if len(texts) > 1:
            forms = [[f"{text}." for text in write(texts)] for write in REWRITES.values()]
            traces = tracer.trace_many((row["document"], form) for form in forms)
            first, *others = np.array([trace.position for trace in traces], dtype=float)
            moved.append(np.array(others) - first)
    cells = [f"{np.nanmean(x):+.3f}; {np.nanmean(np.abs(x)):.3f}" for x in np.array(moved).T]
    _row([f"{corpus}, {system or 'reference'}", str(len(moved)), *cells])


def _row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int, default=200, help="documents of each set")
    given = parser.parse_args()
    _row(["set", "documents", "picks: error; drift", "words: error; drift", "ms a sentence"])
    for name, about in SETS.items():
        if about.use == "fit":
            against_labels(name, given.data, given.limit)
    _row(["summaries", "documents", *list(REWRITES)[1:]])
    for corpus, system in SUMMARIES:
        rewritten(corpus, system, given.data, given.limit)


if __name__ == "__main__":
    main()
