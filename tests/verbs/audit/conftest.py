import random

import pytest

NOUNS = "otter baker comet glacier violin tractor lantern meadow harbour falcon kettle quarry"


def sentences(row, n):
    nouns = random.Random(row).choices(NOUNS.split(), k=n)
    return [f"The {noun} of lot{row}x{i} was seen at bay{i}y{row}." for i, noun in enumerate(nouns)]


@pytest.fixture
def copying():
    """Make rows whose summaries copy sentences, at indices or at those that a function draws."""

    def make(documents=30, n=12, **systems):
        rng, rows = random.Random(0), []
        for number in range(documents):
            source = sentences(number, n)
            picks = {name: at(rng) if callable(at) else at for name, at in systems.items()}
            texts = {name: [source[i] for i in sorted(at)] for name, at in picks.items()}
            reference = {"reference": texts.pop("reference")} if "reference" in texts else {}
            rows.append({"id": f"d{number}", "document_sentences": source, "summaries": texts})
            rows[-1] |= reference
        return rows

    return make
