"""How much of an order effect survives attribution, when the summaries are real paraphrases.

Usage: python benchmarks/swap_attribution.py CORPUS

Each stored system is replayed so that it summarizes only the document that comes first. Its true
order effect is then 1, and the shortfall is what was traced to the wrong document.
"""

import argparse
from collections.abc import Callable
from itertools import islice

import sumtrace
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set


def replaying(summaries: dict[str, str]) -> Callable[[str], str | None]:
    return lambda text: next((s for first, s in summaries.items() if text.startswith(first)), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=data_set, help="A file, or a public corpus's name.")
    parser.add_argument("--limit", type=int, default=200)
    parser.add_argument("--method", default="fast")
    given = parser.parse_args()
    stored: dict[str, dict[str, str]] = {}
    for document in islice(read_corpus(given.corpus), given.limit):
        for name, summary in {"human": document.reference, **document.summaries}.items():
            stored.setdefault(name, {})[document.sources[0]] = summary
    result = sumtrace.swap(
        given.corpus,
        {name: replaying(summaries) for name, summaries in stored.items()},
        method=given.method,
        design=sumtrace.Design(repeats=0),
        limit=given.limit,
    )
    for name, system in result.systems.items():
        effect = system.order_effect
        print(
            f"{name}: {effect.value:.3f} [{effect.low:.3f}, {effect.high:.3f}], n={system.groups}"
        )


if __name__ == "__main__":
    main()
