import csv
import json
import runpy
import sys
from importlib.resources import files
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
SAMPLE = files("sumtrace") / "samples" / "sample.jsonl"


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(recipe, corpus, *tables):
        monkeypatch.syspath_prepend(EXAMPLES)
        flags = ["--system", "lead-1", "--method", "bigram"]
        monkeypatch.setattr(sys, "argv", [recipe, str(corpus), str(tmp_path / "out"), *flags])
        runpy.run_path(str(EXAMPLES / recipe), run_name="__main__")
        texts = [(tmp_path / "out" / f"table{n}.csv").read_text("utf-8-sig") for n in tables]
        rows = [csv.DictReader(text.splitlines()) for text in texts]
        return [next(row for row in table if row["model"] == "lead-1") for table in rows]

    return run


def test_standard_documents(run):
    positions, quality = run("standard_documents.py", SAMPLE, 2, 8)
    assert positions["verdict"] == "earlier"
    assert 0 < float(quality["rouge1"]) < 1


def test_document_order(run):
    counts, positions = run("document_order.py", SAMPLE, 3, 4)
    assert float(counts["diff"]) < -0.9
    assert list(positions) == ["model", "Doc1 p", "Doc2 p"]


def test_long_documents(run, tmp_path):
    sources = ["Fog closed the port today.", "The ferry sailed at noon instead."]
    row = {"documents": sources, "reference": " ".join(sources)}
    (tmp_path / "corpus.jsonl").write_text("\n".join([json.dumps(row)] * 3))
    divergences, several = run("long_documents.py", tmp_path / "corpus.jsonl", 5, 6)
    assert float(divergences["ks"]) == 0.5
    assert (float(several["jaccard"]), float(several["reference entropy"])) == (0.5, 1)
