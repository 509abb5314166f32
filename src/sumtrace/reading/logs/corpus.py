"""A log of model calls as a corpus.

Calls with the same source are one document, and a call's model and prompt name its system. Both
are known only once the instructions are, so the calls wait in a temporary database.
"""

import json
import logging
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.logs import calls
from sumtrace.reading.logs.instructions import source_span
from sumtrace.reading.logs.layouts import Layout
from sumtrace.reading.logs.shared_text import SharedText
from sumtrace.reading.notes import Notes, listed
from sumtrace.reading.spool import restored, spool, stored
from sumtrace.reading.tables.cells import as_label
from sumtrace.reading.tables.columns import REFERENCES, Columns
from sumtrace.reading.tables.grouping import grouped
from sumtrace.reading.tables.joins import Summaries
from sumtrace.reading.tables.paths import opened_row, search
from sumtrace.reading.tables.records import Located
from sumtrace.reading.tables.rows import as_document, as_summary
from sumtrace.store.cache import digest
from sumtrace.types.reading import Reading
from sumtrace.types.text import REFERENCE, Document

LOG_SYSTEMS = 1_000
PROMPTS_APART = 12  # for one model; with more, they differ from row to row and name no system

_log = logging.getLogger(__name__)
_COLUMNS = Columns("id", ("source",), REFERENCE, None, {}, None, "must_cover", "key_points")
_PLAIN_NAME = re.compile(r"[\w ./:-]{1,40}")
_QUOTED = 120  # characters of an instruction


@dataclass
class _Prompt:
    """One wording of the instructions, as one model was given it."""

    number: int
    model: str | None
    name: str | None
    removed: Mapping[str, str]  # what each text was, and its start
    calls: int = 0
    replies: int = 0
    system: str = ""


@dataclass
class _Log:
    layout: Layout
    reading: Reading
    notes: Notes
    database: sqlite3.Connection
    shared: SharedText = field(default_factory=SharedText)
    prompts: dict[tuple[str | None, object], _Prompt] = field(default_factory=dict)
    per_model: Counter[object] = field(default_factory=Counter)


def log_documents(
    rows: Iterable[Located], layout: Layout, reading: Reading, joined: Summaries, notes: Notes
) -> Iterator[Document]:
    """Yield a log's documents, after reading the whole of it."""
    with spool(
        "CREATE TABLE calls (call TEXT, row TEXT)",
        "CREATE TABLE spans (call INTEGER PRIMARY KEY, prompt, start, end, source BLOB)",
        "CREATE TABLE ids (id TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID",
    ) as database:
        log = _Log(layout, reading, notes, database)
        _store_calls(log, rows, joined)
        joined.report()
        _find_instructions(log)
        _name_systems(log)
        for document in grouped(_documents(log), by_id=bool(reading.id_column), keep_ids=True):
            # Ids are a call's own, and each epoch or trial may use one again.
            query = "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1"
            database.execute(query, (document.id,))
            (uses,) = database.execute(
                "SELECT uses FROM ids WHERE id = ?", (document.id,)
            ).fetchone()
            yield replace(document, id=f"{document.id}#{uses}") if uses > 1 else document


def _store_calls(log: _Log, rows: Iterable[Located], joined: Summaries) -> None:
    layout, passed, left_out, count = log.layout, list[str](), 0, 0
    for count, (where, raw) in enumerate(rows, 1):
        row = opened_row(raw)
        is_call = not layout.wanted or search(layout.wanted, row)
        request = calls.read_request(row, layout, where, log.notes) if is_call else None
        if request is None:
            left_out += 1
            passed += [where][: 3 - len(passed)]
            continue
        document = _as_document(row, request, layout, count - 1, where, log.notes)
        reply, ending = calls.read_reply(row, layout, where)
        others, endings = joined.take(document.id)
        if reply is None and joined.are_answers:  # so the request names their model and prompt
            reply, ending = next(iter(others.values()), None) or "", "".join(endings.values())
            others, endings = {}, {}
        summaries = {} if reply is None else {"": as_summary(reply, where, "reply")}
        is_prompt = request.is_prompt and not log.reading.keep_instructions
        is_prompt = is_prompt and isinstance(request.given, str) and len(document.sources) == 1
        if is_prompt:
            log.shared.add("".join(document.sources[0]))
        names = calls.model_name(row, layout), calls.prompt_name(row, layout)
        call = json.dumps([*names, request.system_prompt, is_prompt and not document.marks])
        document = replace(document, summaries=summaries | others, endings={"": ending} | endings)
        log.database.execute("INSERT INTO calls VALUES (?, ?)", (call, stored(where, document)))
    if left_out == count:
        raise InputError(
            f"{passed[0]}: this is {layout.name}, but no row holds a request. If these are the "
            "replies, give the file of requests or sources as the corpus, and this one with "
            "--summaries. Otherwise name the source with --document-column."
        )
    _log.info("Reading %s rows as %s.", f"{count:,}", layout.name)
    if left_out:
        _log.warning("Left out the rows that hold no request: %s.", listed(passed, left_out))


def _as_document(
    row: Mapping[str, Any],
    request: calls.Request,
    layout: Layout,
    index: int,
    where: str,
    notes: Notes,
) -> Document:
    """Return a call as a plain table's row would give it, with no summary yet."""
    metadata = row["metadata"] if isinstance(row.get("metadata"), Mapping) else {}
    fields = {**metadata, **request.variables, **row}
    references = (search(layout.reference, row), *map(fields.get, REFERENCES))
    plain = {
        **request.variables,
        **{name: cell for name, cell in row.items() if not _is_text(name, cell)},
        "id": as_label(search(layout.id, row)) or index,
        "source": request.given,
        REFERENCE: calls.single_value(next(filter(None, references), None)),
        "must_cover": fields.get("must_cover"),
        "key_points": search(layout.key_points, row) or fields.get("key_points"),
    }
    return as_document(plain, _COLUMNS, index, where, notes)


def _is_text(name: str, cell: Any) -> bool:
    """Return whether a cell is part of the call, and so nothing to group by."""
    if isinstance(cell, Mapping):
        return name not in ("metadata", "vars", "inputs", "extra")
    return name in ("input", "output", "target") or len(str(cell)) > _QUOTED


def _find_instructions(log: _Log) -> None:
    """Store where each call's source lies in its prompt, and which wording is around it."""
    for number, call, row in log.database.execute("SELECT rowid, call, row FROM calls"):
        model, name, system_prompt, is_prompt = json.loads(call)
        where, document = restored(row)
        text = "".join(document.sources[0])
        start, end = source_span(text, log.shared) if is_prompt else (0, len(text))
        if start == end:
            note = "a request holds only instructions. Name its source with --document-column"
            log.notes.once(where, note, logging.WARNING)
        elif end - start < _QUOTED < len(system_prompt) / 2 and "\n" not in text[start:end]:
            note = (
                "the user's message, which is taken for the source, is far shorter than the system "
                "prompt. If the source is there, add --document-column 'messages[0].content'"
            )
            log.notes.once(where, note, logging.WARNING)
        removed = {
            "the system prompt": system_prompt,
            "the text before the source": text[:start].strip(),
            "the text after it": text[end:].strip(),
        }
        # A date or a call's number in a prompt makes no other prompt.
        wording = name or digest(
            re.sub(r"\d{4,}|\d+(?:[-/:.]\d+)+", "", "\0".join(removed.values()))
        )
        if not name and (model, wording) not in log.prompts:
            log.per_model[model] += 1
            wording = None if log.per_model[model] > PROMPTS_APART else wording
        if (model, wording) not in log.prompts:
            if len(log.prompts) == LOG_SYSTEMS:
                raise InputError(
                    f"{where}: over the limit of {LOG_SYSTEMS:,} models and prompts in a log. "
                    "Name the column of systems with --system-column."
                )
            shown = {what: each[: _QUOTED + 1] for what, each in removed.items() if each}
            log.prompts[model, wording] = _Prompt(len(log.prompts), model, name, shown)
        prompt = log.prompts[model, wording]
        prompt.calls += 1
        prompt.replies += "" in document.summaries
        span = (start, end) if is_prompt else (None, None)
        values = (number, prompt.number, *span, digest(text[start:end]))
        log.database.execute("INSERT INTO spans VALUES (?, ?, ?, ?, ?)", values)


def _name_systems(log: _Log) -> None:
    """Name each prompt's system, and say what was taken off its sources."""
    numbers: dict[object, int] = {}
    for (model, wording), prompt in log.prompts.items():
        peers = [each for each in log.prompts.values() if each.model == model]
        label = prompt.name if prompt.name and _PLAIN_NAME.fullmatch(prompt.name) else None
        if not label and len(peers) > 1 and not log.reading.system_column:
            if prompt.name or _are_compared(log, peers):
                label = f"prompt-{numbers.setdefault(wording, len(numbers) + 1)}"
            else:
                note = "its instructions differ from row to row, so they name no system"
                log.notes.once(model or "The log", note)
        prompt.system = "@".join(filter(None, (model, label))) or "output"
    for system in dict.fromkeys(prompt.system for prompt in log.prompts.values()):
        prompts = [prompt for prompt in log.prompts.values() if prompt.system == system]
        replies = sum(prompt.replies for prompt in prompts)
        removed = {what: text for prompt in prompts[::-1] for what, text in prompt.removed.items()}
        note = f"{system}: {replies:,} replies."
        if not replies:
            note += " Join a batch's output file with --summaries."
        if removed:
            quotes = "; ".join(f"{what}, {_quoted(text)}" for what, text in removed.items())
            note += f" Taken off its sources{', for example' * (len(prompts) > 1)}: {quotes}."
        _log.info("%s", note)


def _quoted(text: str) -> str:
    return repr(text[:_QUOTED] + "…" * (len(text) > _QUOTED))


def _are_compared(log: _Log, prompts: list[_Prompt]) -> bool:
    """Return whether one model's prompts are few, and each used often or on the same sources."""
    if log.per_model[prompts[0].model] > PROMPTS_APART:
        return False
    made = sum(prompt.calls for prompt in prompts)
    if made >= 2 * len(prompts):
        return True
    wanted = ", ".join("?" * len(prompts))
    query = f"SELECT count(DISTINCT source) FROM spans WHERE prompt IN ({wanted})"
    (sources,) = log.database.execute(query, [prompt.number for prompt in prompts]).fetchone()
    return bool(sources < made)


def _documents(log: _Log) -> Iterator[tuple[str, Document]]:
    systems = [prompt.system for prompt in log.prompts.values()]
    query = "SELECT row, prompt, start, end FROM spans JOIN calls ON calls.rowid = spans.call"
    for row, prompt, start, end in log.database.execute(f"{query} ORDER BY spans.call"):
        where, document = restored(row)
        sources = document.sources if start is None else (document.sources[0][start:end],)
        own = systems[prompt]
        renamed = {"": own, own: f"{own}@joined"} if "" in document.summaries else {}
        summaries = {renamed.get(name, name): text for name, text in document.summaries.items()}
        endings = {renamed.get(name, name): end for name, end in document.endings.items() if end}
        yield where, replace(document, sources=sources, summaries=summaries, endings=endings)
