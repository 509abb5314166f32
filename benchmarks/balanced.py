"""A system beside its `balanced/` form: bias, coverage, ROUGE, length and cost.

Usage: python benchmarks/balanced.py {pairs,reports} CORPUS SPEC SUMMARIES.json [options]

`pairs` swaps pairs of articles, and `reports` audits the shortest documents. The summaries are
kept in SUMMARIES.json, so a second run only scores them.
"""

import argparse
import json
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

import sumtrace
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.stats.bootstrap import mean_estimate
from sumtrace.summarizers.registry import load_systems
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document
from sumtrace.verbs.swap.groups import Groups

DESIGN = sumtrace.Design(repeats=0)
ROUGE = ("rouge1", "rouge2", "rougeLsum")


def untold(source: sumtrace.Source) -> sumtrace.Source:
    """Take away the blank line, and any other sign of where one article ends."""
    return split_source(Document("input", (" ".join(source.text.split()),)))


WAYS = {"choose": lambda source: source, "untold": untold}


def chosen_documents(given: argparse.Namespace) -> list:
    documents = read_corpus(given.corpus)
    if given.kind == "reports":
        documents = sorted(documents, key=lambda document: len(document.sources[0].split()))
    return list(islice(documents, given.skip, given.skip + given.limit))


def inputs(documents: list, kind: str) -> list[tuple[dict, sumtrace.Source]]:
    """List each input's row and source. A pair's reference is its articles' together."""
    if kind == "reports":
        return [
            ({"id": each.id, "unit": each.id, "reference": each.reference}, split_source(each))
            for each in documents
        ]
    references = {document.id: document.reference for document in documents}
    found = []
    for group in Groups(documents, DESIGN, "en", 0):
        reference = "\n".join(references[name] for name in group.id.split("+"))
        for name, source in group.inputs.items():
            found.append(({"id": name, "unit": group.id, "reference": reference}, source))
    return found


def summarized(documents: list, spec: object, given: argparse.Namespace) -> list[dict]:
    rows, sources = zip(*inputs(documents, given.kind), strict=True)
    generation = sumtrace.Generation(**json.loads(given.generation))
    options = {"seed": 0, "runtime": sumtrace.Runtime(), "cache": True}
    plain, fair = load_systems({"a": spec, "b": "balanced/a"}, generation, **options).values()
    replies = {"plain": plain.run(sources)}
    replies |= {way: fair.run(list(map(WAYS[way], sources))) for way in given.ways}
    for n, (row, source) in enumerate(zip(rows, sources, strict=True)):
        row["document"] = source.text
        row["replies"] = {name: own[n].model_dump() for name, own in replies.items()}
    return list(rows)


def scores(rows: list[dict], kind: str, documents: list) -> None:
    names = list(rows[0]["replies"])
    texts = [{name: row["replies"][name]["text"] for name in names} for row in rows]
    corpus = [
        {key: row[key] for key in ("id", "document", "reference")} | {"summaries": summaries}
        for row, summaries in zip(rows, texts, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        audit = sumtrace.audit(corpus, points_out=(path := Path(folder, "points.jsonl")))
        points = [json.loads(line) for line in path.read_text().splitlines()]
    if kind == "pairs":
        articles = [{"id": each.id, "document": each.sources[0]} for each in documents]
        swap = sumtrace.swap(articles, replies=corpus, design=DESIGN)
        bias = {name: system.order_effect for name, system in swap.systems.items()}
    else:
        bias = {name: system.shift for name, system in audit.systems.items()}
    figures = {name: [_figures(row, name, points) for row in rows] for name in names}
    units = np.unique([row["unit"] for row in rows], return_inverse=True)[1]
    for name in names:
        print(f"{name}: {'order effect' if kind == 'pairs' else 'shift'} {_shown(bias[name])}")
        for key in figures[name][0]:
            own, plain = (
                np.bincount(units, [each[key] for each in figures[which]]) / np.bincount(units)
                for which in (name, "plain")
            )
            gain = f"  {_shown(mean_estimate(own - plain, 0))}" if name != "plain" else ""
            print(f"  {key:18}{own.mean():9.3f}{gain}")


def _figures(row: dict, name: str, points: list[dict]) -> dict[str, float]:
    reply = sumtrace.Reply(**row["replies"][name])
    summary, reference = (
        "\n".join(split_summary(text).texts) for text in (reply.text, row["reference"])
    )
    rouge = RougeScorer(ROUGE, use_stemmer=True).score(reference, summary)
    own = [p["covered"] for p in points if (p["id"], p["system"]) == (row["id"], name)]
    return {
        "coverage": np.mean(own),
        **{key: rouge[key].fmeasure for key in ROUGE},
        "words": len(summary.split()),
        **{key: getattr(reply, key) or 0 for key in ("calls", "prompt_tokens")},
        "completion_tokens": reply.completion_tokens or 0,
    }


def _shown(estimate: sumtrace.Estimate) -> str:
    return f"{estimate.value:+.3f} [{estimate.low:+.3f}, {estimate.high:+.3f}]"


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["pairs", "reports"])
    parser.add_argument("corpus", type=data_set, help="A file, or a public corpus's name.")
    parser.add_argument("spec")
    parser.add_argument("summaries", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="Documents to pass over.")
    parser.add_argument("--limit", type=int, default=80, help="Documents to use.")
    parser.add_argument("--ways", nargs="+", choices=list(WAYS), default=["choose"])
    parser.add_argument("--generation", default="{}", help="Settings of the system, as JSON.")
    return parser


if __name__ == "__main__":
    given = arguments().parse_args()
    documents = chosen_documents(given)
    if not given.summaries.exists():
        given.summaries.write_text(json.dumps(summarized(documents, given.spec, given)))
    scores(json.loads(given.summaries.read_text()), given.kind, documents)
