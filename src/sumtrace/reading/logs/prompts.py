"""The prompts of a log: what comes off each call's source, and which system that makes it."""

import json
import logging
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from sumtrace.errors import InputError
from sumtrace.reading.logs.instructions import source_span
from sumtrace.reading.logs.passages import doubtful_passages, taken_off
from sumtrace.reading.logs.shared_text import SharedText
from sumtrace.reading.notes import Notes
from sumtrace.reading.spool import restored
from sumtrace.store.cache import digest
from sumtrace.types.text import Document

LOG_SYSTEMS = 1_000
PROMPTS_APART = 12  # for one model; with more, they differ from row to row and name no system

_log = logging.getLogger(__name__)
_PLAIN_NAME = re.compile(r"[\w ./:-]{1,40}")
_DATE = re.compile(r"\d+[-/.]\d\d?[-/.]\d+|\d\d?:\d\d[\d:.]*")
_QUOTED = 120  # characters of an instruction
_SAMPLE = 2_000  # calls of a model, from which its prompts are told apart
_DRAWN = 0.05  # of the calls with a passage; in a large log, some reply has its words by chance
_TABLES = """
    CREATE TABLE spans (call INTEGER PRIMARY KEY, start, end, model, name, source, wording);
    CREATE TABLE passages (call INTEGER, passage BLOB, edge INTEGER, drawn INTEGER);
    CREATE INDEX by_call ON passages (call);
"""
_CALLS = """
    SELECT spans.call, calls.call, row, start, end FROM spans JOIN calls ON calls.rowid = spans.call
    ORDER BY spans.call
"""

_Naming = Callable[[str], object]  # from a call's instructions to what tells its prompt from others


def named_calls(
    database: sqlite3.Connection, shared: SharedText, notes: Notes, *, by_column: bool
) -> Iterator[tuple[str, Document]]:
    """Yield each of the stored calls without its instructions, and with its system's name."""
    database.executescript(_TABLES)
    _find_sources(database, shared)
    _keep_what_is_drawn_on(database, notes)
    systems = _name_systems(database, notes, by_column)
    replies: Counter[str] = Counter()
    removed: dict[str, list[str]] = {}
    for _, call, row, start, end in database.execute(_CALLS):
        model, name, system_prompt, is_prompt = json.loads(call)
        where, document = restored(row)
        document = taken_off(document, start, end) if is_prompt else document
        own = systems(model, name, _wording(system_prompt, document))
        replies[own] += "" in document.summaries
        removed.setdefault(own, [text for text in (system_prompt, *document.instructions) if text])
        renamed = {"": own, own: f"{own}@joined"} if "" in document.summaries else {}
        summaries = {renamed.get(name, name): text for name, text in document.summaries.items()}
        endings = {renamed.get(name, name): end for name, end in document.endings.items() if end}
        yield where, replace(document, summaries=summaries, endings=endings)
    for system, texts in removed.items():
        note = f"{system}: {replies[system]:,} replies."
        note += " Join a batch's output file with --summaries." * (not replies[system])
        quotes = "; ".join(repr(text[:_QUOTED] + "…" * (len(text) > _QUOTED)) for text in texts)
        _log.info("%s", note + f" Taken off its sources, for example: {quotes}." * bool(texts))


def _find_sources(database: sqlite3.Connection, shared: SharedText) -> None:
    for number, call, row in database.execute("SELECT rowid, call, row FROM calls"):
        model, name, _, is_prompt = json.loads(call)
        _, document = restored(row)
        text = "".join(document.sources[0])
        span = source_span(text, shared) if is_prompt else (0, len(text))
        values = (number, *span, model, name)
        database.execute("INSERT INTO spans VALUES (?, ?, ?, ?, ?, NULL, NULL)", values)
        for passage, edge, drawn in doubtful_passages(document, *span, shared):
            key = digest(re.sub(r"\d", "", passage))
            database.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", (number, key, edge, drawn))


def _keep_what_is_drawn_on(database: sqlite3.Connection, notes: Notes) -> None:
    """Give a passage back to every call's source if some replies draw on it, in whatever call."""
    drawn = f"SELECT passage FROM passages GROUP BY passage HAVING avg(drawn) >= {_DRAWN}"
    database.execute(f"DELETE FROM passages WHERE passage NOT IN ({drawn})")
    for number, call, row, *edges in database.execute(_CALLS):
        where, document = restored(row)
        system_prompt, text = json.loads(call)[2], "".join(document.sources[0])
        query = "SELECT edge FROM passages WHERE call = ?"
        edges += (edge for (edge,) in database.execute(query, (number,)))
        start, end = min(edges), max(edges)
        if start == end:
            note = "a request holds only instructions. Name its source with --document-column"
            notes.once(where, note, logging.WARNING)
        elif end - start < _QUOTED < len(system_prompt) / 2 and "\n" not in text[start:end]:
            note = (
                "the user's message, which is taken for the source, is far shorter than the system "
                "prompt. If the source is there, add --document-column 'messages[0].content'"
            )
            notes.once(where, note, logging.WARNING)
        wording = _wording(system_prompt, taken_off(document, start, end))
        query = "UPDATE spans SET start = ?, end = ?, source = ?, wording = ? WHERE call = ?"
        database.execute(query, (start, end, digest(text[start:end]), wording, number))


def _wording(system_prompt: str, document: Document) -> str:
    """Return a call's instructions, less any date or time, which makes no other prompt."""
    wording = _DATE.sub("", "\n\n".join((system_prompt, *document.instructions)))
    return wording.encode(errors="replace").decode()


def _name_systems(
    database: sqlite3.Connection, notes: Notes, by_column: bool
) -> Callable[[str | None, str | None, str], str]:
    """Return what names the system of a call with this model, prompt's name and wording."""
    namings: dict[str | None, _Naming] = {}
    prompts: dict[str | None, dict[object, str]] = defaultdict(dict)
    numbers: dict[object, int] = {}
    for model, name, wording in database.execute("SELECT model, name, wording FROM spans"):
        if model not in namings:
            namings[model] = _naming(database, model, notes) if not by_column else lambda _: None
        if (key := name or namings[model](wording)) not in prompts[model]:
            if sum(map(len, prompts.values())) == LOG_SYSTEMS:
                raise InputError(
                    f"The log is over the limit of {LOG_SYSTEMS:,} models and prompts. "
                    "Name the column of systems with --system-column."
                )
            prompts[model][key] = name if name and _PLAIN_NAME.fullmatch(name) else ""
    for model, own in prompts.items():
        for key, label in own.items():
            if not label and len(own) > 1 and not by_column:
                label = f"prompt-{numbers.setdefault(key, len(numbers) + 1)}"
            own[key] = "@".join(filter(None, (model, label))) or "output"
    return lambda model, name, wording: prompts[model][name or namings[model](wording)]


def _naming(database: sqlite3.Connection, model: str | None, notes: Notes) -> _Naming:
    """Find what tells a model's prompts apart, though each call may fill in a name or an id."""
    calls = "FROM spans WHERE model IS ? AND name IS NULL"
    query = f"SELECT source, wording {calls} ORDER BY source LIMIT {_SAMPLE}"
    sample = database.execute(query, (model,)).fetchall()
    by_source: dict[bytes, set[frozenset[str]]] = defaultdict(set)
    for source, wording in sample:
        by_source[source].add(frozenset(wording.split()))

    def by(words: Counter[str], least: float) -> _Naming:
        marks = frozenset(word for word, count in words.items() if count >= least)
        return lambda wording: marks.intersection(wording.split()) if marks else None

    # What is filled in goes with the source, and what differs on one source is the prompt.
    paired = [own for own in by_source.values() if len(own) > 1]
    differing = Counter(
        w for own in paired for w in frozenset.union(*own) - frozenset.intersection(*own)
    )
    on_one_source = by(differing, len(paired) / 2 + 0.1)
    apart = sum(len({on_one_source(" ".join(each)) for each in own}) == len(own) for own in paired)
    # Where few sources are shared, a prompt's words are at least frequent, and are no names.
    frequent = Counter(w for _, wording in sample for w in set(wording.split()) if not w.istitle())
    # Each way, with the calls that a prompt must have on average.
    ways: list[tuple[_Naming, int]] = [(on_one_source, 1)] * (apart >= 0.9 * len(by_source))
    ways += [(digest, 1 if paired else 2), (by(frequent, len(sample) / 4), 5)]
    for naming, uses in ways:
        found: set[object] = set()
        for (wording,) in database.execute(f"SELECT wording {calls}", (model,)):
            found.add(naming(wording))
            if len(found) > PROMPTS_APART:
                break
        fewest = 0 if naming is digest else 2
        if fewest <= len(found) <= min(PROMPTS_APART, max(1, len(sample) / uses)):
            return naming
    note = "its instructions differ from row to row, so they name no system"
    notes.once(model or "The log", note)
    return lambda _: None
