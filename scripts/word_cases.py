"""Count which English words are ordinary and which are names, for text/word_cases.txt.

    python scripts/word_cases.py [DATA]

A word is judged by its case inside sentences, where a capital is the writer's choice.
"""

import argparse
import re
import textwrap
from collections import Counter
from pathlib import Path

from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.text.names import WORD_CASES
from sumtrace.text.stems import term

CORPORA = ("xsum_llm", "xsum_test", "cnndm_cased", "multinews", "govreport", "samsum", "qmsum")
INSIDE_A_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b(?![-.'’]\w\w)")
SPEAKER = re.compile(r"^([A-Z][a-z]+):", re.MULTILINE)
LEAST_DOCUMENTS, LEAST_CHATS = 2, 3
ORDINARY = 0.3  # of the documents that have a word, the share that write it without a capital
NAME = 0.05


def _whole(source: str | tuple[str, ...]) -> str:
    return source if isinstance(source, str) else "\n".join(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    data = parser.parse_args().data
    seen: Counter[str] = Counter()
    speakers: Counter[str] = Counter()
    for corpus in CORPORA:
        for document in read_corpus(data_set(corpus, data)):
            text = "\n".join(map(_whole, document.sources))
            seen.update(set(INSIDE_A_SENTENCE.findall(text)))
            speakers.update(set(SPEAKER.findall(text)) if corpus == "samsum" else ())
    ordinary, names = set(), set()
    for word in {each.lower() for each in seen + speakers}:
        plain, total = seen[word], seen[word] + seen[word.title()]
        if total >= LEAST_DOCUMENTS and plain >= ORDINARY * total:
            ordinary.add(term(word, "en"))
        is_name = total + speakers[word.title()] >= LEAST_DOCUMENTS and plain <= NAME * total
        if is_name or speakers[word.title()] >= LEAST_CHATS:  # "Mark" and "Bill" are both
            names.add(word.title())
    listed = [*sorted(ordinary), *sorted(names)]
    WORD_CASES.write_text(textwrap.fill(" ".join(listed), 100) + "\n", encoding="utf-8")
    print(f"{len(ordinary):,} ordinary stems and {len(names):,} names")


if __name__ == "__main__":
    main()
