"""One row of a log into one call of a model: what it was given, and what it answered."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.reading.logs.chats import PROMPTS, Message, messages_in, reply_in
from sumtrace.reading.logs.instructions import asks_for_summary
from sumtrace.reading.logs.layouts import BEDROCK, Layout
from sumtrace.reading.notes import Notes
from sumtrace.reading.tables.cells import as_label, unpacked
from sumtrace.reading.tables.columns import DOCUMENTS, REFERENCES
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.paths import search
from sumtrace.types.text import UNFINISHED

_SHORTEST_SOURCE = 200  # characters; a shorter message after a long one asks for another draft
_REDRAFT = re.compile(
    r"[^\n]{0,100}\b(?:re-?write|revise|redo|try again|too (?:short|long|vague)|shorter|longer"
    r"|(?:your|the|that) (?:summary|draft))\b[^\n]{0,600}",
    re.IGNORECASE,
)
_NO_SOURCES = ("system", "system_prompt", "instructions", "instruction", "template", *REFERENCES)
_SURE_SOURCES = DOCUMENTS[: DOCUMENTS.index("content")]
# Every vendor says why a reply ended, each at its own depth and in its own spelling.
_STOP = re.compile(
    r'"(?:(?:finish|stop|done|completion|block)_?[rR]eason|incomplete_details": {"reason)": "(\w+)"'
)
_AT_LIMIT = ("length", "max_tokens", "max_output_tokens", "model_length")
_FILTERED = ("content_filter", "safety", "recitation", "prohibited", "blocklist", "guardrail")


class Request(NamedTuple):
    given: Any  # text, a list of sentences or a transcript
    is_prompt: bool  # so `given` may hold instructions too
    system_prompt: str = ""
    variables: Mapping[str, Any] = {}


def read_request(
    row: Mapping[str, Any], layout: Layout, where: str, notes: Notes
) -> Request | None:
    """Return what the model was given in an opened row, or None if the row has no request."""
    request = search(layout.request, row)
    messages = messages_in(request)
    system = [message.text for message in messages if message.role == "system"]
    if not system and isinstance(beside := row.get("system_prompt") or row.get("system"), str):
        system = [beside]
    if layout.source:
        given = search(layout.source, row)
        if not (flagged := messages_in(given)):
            in_prompt = given == request or any(given == message.text for message in messages)
            kept = "\n\n".join(text for text in system if text != given)
            return None if given is None else Request(given, in_prompt, kept)
        messages = flagged
    variables = search("prompt.variables", request)  # of a prompt that the service keeps
    if isinstance(variables, Mapping) and len(str(variables)) > len(str(messages)):
        return _from_variables(variables, row)
    if messages:
        if messages[-1].role == "assistant":
            reply = reply_in(search(layout.reply, row))
            messages = messages[:-1] if not reply or reply == messages[-1].text else messages
        return Request(_user_text(messages, where, notes), True, "\n\n".join(system))
    if isinstance(request, Mapping):
        return _from_variables(request, row)
    return Request(request, True, "\n\n".join(system)) if request else None


def read_reply(row: Mapping[str, Any], layout: Layout, where: str) -> tuple[Any, str]:
    """Return an opened row's reply, or None, and how the call ended, as in `Document.endings`."""
    response, request = search(layout.reply, row), search(layout.request, row)
    stop = "".join(_STOP.findall(json.dumps(response, default=str))[:1]).lower()
    if stop.startswith(_FILTERED):
        return "", f"the service's filter stopped the reply ({stop})"
    if isinstance(response, Mapping) and isinstance(request, Mapping):  # a chain keeps its inputs
        response = {key: value for key, value in response.items() if request.get(key) != value}
    reply = single_value(reply_in(response))
    if error := (not isinstance(reply, str) or not reply.strip()) and search(layout.error, row):
        # Only its kind: the rest of a message may quote the source, or a key.
        kind = search("error.type || code || type || errorCode || message", error) or error
        return "", f"the call failed ({re.split('[:{]', str(kind))[0][:60].strip() or 'error'})"
    if layout.name == BEDROCK and reply and reply is response and not isinstance(reply, str):
        raise InputError(f"{where}: its reply has no known layout. Give --summary-column.")
    if response is None:
        messages = messages_in(request)
        return messages[-1].text if messages and messages[-1].role == "assistant" else None, ""
    return reply or "", UNFINISHED if stop in _AT_LIMIT else ""


def model_name(row: Mapping[str, Any], layout: Layout) -> str | None:
    failed = search(layout.error, row) or search("promptFeedback.blockReason", row.get("response"))
    return as_label(search(layout.model, row)) or (layout.usual_model if failed else None)


def prompt_name(row: Mapping[str, Any], layout: Layout) -> str | None:
    """Return the name and version that a log gives its prompt, such as `notes-v2`."""
    name, version = (as_label(search(path, row)) for path in (layout.prompt, layout.version))
    version = version and f"v{version.removeprefix('v')}"
    return "-".join(filter(None, (name, version))) or None


def single_value(value: Any) -> Any:
    """Return the text in an object that holds nothing else, or else `value`."""
    inner = list(value.values()) if isinstance(value, Mapping) and "error" not in value else []
    return inner[0] if len(inner) == 1 and isinstance(inner[0], str) else value


def _user_text(messages: Sequence[Message], where: str, notes: Notes) -> str:
    """Return the part of a chat that holds the source."""
    chat = [message for message in messages if message.role != "system" and message.text]
    turns = [
        (by_model, "\n\n".join(message.text for message in group))
        for by_model, group in groupby(chat, lambda message: message.role == "assistant")
    ]
    asked = [text for by_model, text in turns if not by_model]
    if len(turns) <= 1:
        return "".join(asked)
    longest = max(map(len, asked))
    answers = [len(text) for by_model, text in turns if by_model]
    # Examples and earlier drafts are shorter than their sources. In a conversation, neither is.
    if longest < 1.5 * max(answers) or (longest < _SHORTEST_SOURCE and turns[-1][0]):
        notes.once(where, "its messages are a conversation, so the whole of it is the source")
        lines = [f"{message.role}: {message.text}" for message in chat]
        if chat[-1].role == "user" and asks_for_summary(chat[-1].text):
            lines[-1] = f"\n{chat[-1].text}"  # no turn, so that it comes off as instructions do
        return "\n".join(lines)
    notes.once(where, "examples and earlier drafts in a request are left out of the source")
    asked = asked[:1] + [text for text in asked[1:] if not _is_redraft(text, longest)]
    return next(text for text in reversed(asked) if len(text) >= min(_SHORTEST_SOURCE, longest / 3))


def _is_redraft(text: str, longest: int) -> bool:
    """Return whether a later message asks for another draft of the same source's summary."""
    return len(text) < longest and bool(_REDRAFT.fullmatch(text)) and asks_for_summary(text)


def _from_variables(request: Mapping[str, Any], row: Mapping[str, Any]) -> Request | None:
    """Return the variable that is named as a source is, or else the longest."""
    variables = dict(request)
    if isinstance(request.get("kwargs"), Mapping):  # a traced function's arguments
        positional = request["args"] if isinstance(request.get("args"), list) else []
        variables = {f"argument {n}": value for n, value in enumerate(positional)}
        variables |= request["kwargs"]
    plain = {plain_name(str(name)): name for name, value in variables.items() if value}
    name = next((plain[usual] for usual in _SURE_SOURCES if usual in plain), None)
    others = [plain[each] for each in plain if each not in (*_NO_SOURCES, "key_points")]
    name = name or max(others, key=lambda each: len(str(variables[each])), default=None)
    if name is None:
        return None
    given = variables.pop(name)
    if isinstance(given, str) and given.startswith("file://"):  # promptfoo has put it in the prompt
        given = search("prompt.raw", row)
        given = "\n\n".join(m.text for m in messages_in(given) if m.role == "user") or given
        return Request(given, True, variables=variables)
    return Request(unpacked(given), str(name).lower() in map(str.lower, PROMPTS), "", variables)
