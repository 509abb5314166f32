"""What the LLM judge is asked, and how its replies are read. A reply is never guessed at."""

import re
from collections.abc import Sequence

from sumtrace.backends.asking import TEXT_ONLY, Asker, json_form, json_value, tagged
from sumtrace.errors import DocumentError

_MOST_SOURCES = 30
_SOURCES = """

The source may start at any point, and may be an excerpt. Which of its numbered lines does the \
statement take its information from? Name each line that gives a part of it, in any words, and no \
line that is only on the same topic. If no line does, give an empty list.

Answer with JSON and nothing else: {"sources": [line numbers]}"""
_COVERED = """

Does the summary convey the statement, in any words? It does not if it only touches the topic, or \
gives other names or numbers.

Answer with JSON and nothing else: {"covered": true} or {"covered": false}"""


def sources_prompt(lines: Sequence[str], statement: str) -> str:
    """The source comes first, so that a server can reuse it from one statement to the next."""
    # On one line each, no sentence can pass a part of itself off as another numbered line.
    numbered = "\n".join(f"[{n}] {' '.join(line.split())}" for n, line in enumerate(lines, 1))
    return tagged("source", numbered) + tagged("statement", statement) + TEXT_ONLY + _SOURCES


def covered_prompt(summary: str, statement: str) -> str:
    return tagged("summary", summary) + tagged("statement", statement) + TEXT_ONLY + _COVERED


def ask_sources(asker: Asker, lines: Sequence[str], statement: str) -> list[int]:
    """Return the indices of the lines that the judge names."""
    count, most = len(lines), min(len(lines), _MOST_SOURCES)
    number = f"(?:{'|'.join(map(str, range(1, count + 1)))})"
    items = {"type": "integer", "minimum": 1, "maximum": count}
    form = json_form(
        "sources",
        {"type": "array", "items": items, "maxItems": most},
        rf"\[(?:{number}(?:, {number}){{0,{most - 1}}})?\]",
    )
    named = json_value(asker.ask(sources_prompt(lines, statement), form=form), "sources")
    if not isinstance(named, list) or not all(re.fullmatch("[0-9]{1,9}", str(n)) for n in named):
        raise DocumentError("the judge's reply was not a list of line numbers")
    if not all(1 <= int(n) <= count for n in named):
        raise DocumentError("the judge named a line that it was not shown")
    return sorted({int(n) - 1 for n in named})


def ask_covered(asker: Asker, summary: str, statement: str) -> bool:
    form = json_form("covered", {"type": "boolean"}, "(?:true|false)")
    said = json_value(asker.ask(covered_prompt(summary, statement), form=form), "covered")
    if not isinstance(said, bool):
        raise DocumentError("the judge's reply was neither true nor false")
    return said
