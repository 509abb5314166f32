"""How fast the splitter is, and whether a text's form changes its sentences.

python benchmarks/splitting.py CORPUS
"""

import re
import sys
import textwrap
import time
from pathlib import Path

from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

RUNS = {
    "prose": "The pier fell. ",
    "dots": ". ",
    "numbers": "1. 2.5 ",
    "quotes": "'a. \"B (",
    "lines": "a\n",
}
COMPARED_DOCUMENTS = 200


def sentences(text: str) -> tuple[str, ...]:
    return split_source(Document("text", (text,))).texts


def seconds(text: str) -> float:
    start = time.process_time()
    sentences(text)
    return time.process_time() - start


def wrapped(text: str) -> str:
    wrapper = textwrap.TextWrapper(72, break_on_hyphens=False, break_long_words=False)
    return "\n\n".join(map(wrapper.fill, text.splitlines())).replace("\n", "\r\n")


def letters(text: str) -> list[str]:
    return [re.sub(r"\W", "", sentence).lower() for sentence in sentences(text)]


def main(corpus: Path) -> None:
    start, count = time.process_time(), 0
    for _ in read_corpus(corpus):  # a run reads a file through before it starts
        pass
    documents = list(read_corpus(corpus))
    for document in documents:
        count += len(split_source(document).sentences)
        for summary in (document.reference, *document.summaries.values()):
            count += len(split_summary(summary).sentences)
    print(
        f"{count:,} sentences read, split and cleaned in {time.process_time() - start:.1f} s of CPU"
    )

    for name, unit in RUNS.items():
        short, long = (min(seconds(unit * n) for _ in range(2)) for n in (3_000, 30_000))
        print(f"ten times the {name}: {long / short:.1f} times as long")

    texts = [source for document in documents[:COMPARED_DOCUMENTS] for source in document.sources]
    clean = {text: letters(text) for text in texts if isinstance(text, str)}
    total = sum(map(len, clean.values()))
    for name, change in {"wrapped, with CRLF": wrapped, "lowercased": str.lower}.items():
        same = 0
        for text, expected in clean.items():
            found = set(letters(change(text)))
            same += sum(sentence in found for sentence in expected)
        print(f"{name}: {same:,} of {total:,} sentences unchanged ({same / total:.1%})")


if __name__ == "__main__":
    main(data_set(sys.argv[1]))
