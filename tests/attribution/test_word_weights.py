"""How a summary is punctuated or padded must not move its position."""

import json
import random
from importlib.resources import files

import numpy as np
import pytest

import sumtrace
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

MOST = 0.015
ROWS = (files("sumtrace") / "samples" / "sample.jsonl").read_text(encoding="utf-8").splitlines()
SOURCES = [split_source(Document("", (json.loads(row)["document"],))).texts for row in ROWS[:12]]


def stops(clauses):
    return [f"{clause}." for clause in clauses]


def halves(clause):
    words = clause.split()
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])


REWRITES = {
    "two joined by and": lambda c: stops([f"{c[0]} and {c[1]}", *c[2:]]),
    "the last joined by and": lambda c: stops([*c[:-2], f"{c[-2]}, and {c[-1]}"]),
    "joined by semicolons": lambda c: stops(["; ".join(c)]),
    "the first split": lambda c: stops([*halves(c[0]), *c[1:]]),
    "bullets": lambda c: "\n".join(f"- {clause}" for clause in c),
    "a stock opening": lambda c: stops([f"It is also important to note that {c[0]}", *c[1:]]),
    "an empty clause": lambda c: stops([*c[:-1], f"{c[-1]}, which readers might deem intriguing"]),
}


@pytest.fixture(scope="module")
def tracer():
    return sumtrace.Tracer(cache=False)


def summaries(seed):
    """Four sentences of each source, with a word in six lost so that none is a plain copy."""
    rng = random.Random(seed)
    for source in SOURCES:
        long = [text for text in source if len(text.split()) > 9]
        chosen = sorted(rng.sample(long, min(4, len(long))), key=source.index)
        yield [
            " ".join(w for w in text.rstrip(".").split() if rng.random() > 1 / 6) for text in chosen
        ]


@pytest.mark.parametrize("rewrite", REWRITES)
@pytest.mark.parametrize("seed", [0, 1])
def test_rewriting_a_summary_leaves_its_position(tracer, rewrite, seed):
    def positions(write):
        traces = tracer.trace_many(zip(SOURCES, map(write, summaries(seed)), strict=True))
        return np.array([trace.position for trace in traces])

    assert np.abs(positions(REWRITES[rewrite]) - positions(stops)).mean() <= MOST


def test_a_real_change_of_sources_does_move_it(tracer):
    source = SOURCES[0]
    assert (
        tracer.trace(source, source[-2:]).position - tracer.trace(source, source[:2]).position > 0.5
    )
