"""Where each kind of log keeps the parts of a model call, as JMESPath."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.logs.chats import Message, messages_in
from sumtrace.reading.logs.instructions import speaks_of_summary
from sumtrace.reading.tables.cells import as_label
from sumtrace.reading.tables.columns import DOCUMENTS, named_summaries
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.paths import find_path, search
from sumtrace.types.reading import Reading


@dataclass(frozen=True)
class Layout:
    """A log's layout. An empty path finds nothing."""

    name: str
    sign: str  # true of one of the first rows
    request: str  # messages, a request's body, a prompt, or the variables of one
    reply: str = ""  # a response, a message or text; with none, the request's last message
    id: str = "id"
    model: str = "model"
    prompt: str = ""  # its name
    version: str = ""  # of the prompt
    reference: str = ""
    error: str = "error"
    wanted: str = ""  # where this is true of one of the first rows, only such rows are calls
    key_points: str = ""
    source: str = ""  # a flag's path, in place of the request
    usual_model: str | None = None  # of the first rows, for a failed call that names none


_REPLIES = ("response", "output", "completion", "reply", "answer", "result", "summary")
_CALLS = Layout(
    "a log of model calls",
    sign="",
    id="id || request_id || custom_id || trace_id || call_id"
    " || ((request.contents || response.candidates || (error && !request)) && key) || `null`",
    request="request || messages || conversations || conversation || input || prompt || contents"
    " || proxy_server_request",
    reply=f"{' || '.join(_REPLIES)} || (choices && {{choices: choices}})",
    model="model || model_name || modelId || request.model || request.body.model || input.model"
    " || response.model || response.modelVersion || response.model_version || metadata.model",
    prompt="prompt_name || prompt_id || metadata.prompt_name || request.prompt.id",
    version="prompt_version || metadata.prompt_version || request.prompt.version",
    error="error || error_str || response.error || response.body.error"
    " || (response == `{}` && status != 'success' && status)",
)
BEDROCK = "an Amazon Bedrock log"
_LAYOUTS = (
    Layout(
        "a batch file",
        sign="custom_id && type(body) != 'string'"
        " && (body || params || response.status_code || result.type || error)",
        id="custom_id",
        request="body || params",
        reply="response.body || result.message",
        model="body.model || params.model || response.body.model || result.message.model",
        error="error || response.body.error || result.error"
        " || (result.type && result.type != 'succeeded' && result.type)",
    ),
    Layout(
        BEDROCK,
        sign="modelInput || input.inputBodyJson || input.inputBodyS3Path",
        id="recordId || requestId || id",
        request="modelInput || input.inputBodyJson",
        reply="modelOutput || output.outputBodyJson",
        model="modelId || modelOutput.model",
        error="error || errorCode || (output.outputBodyS3Path && 'its reply is in S3')",
    ),
    Layout(
        "promptfoo results",
        sign="vars && provider && prompt",
        id="vars.id || testCase.description || testIdx",
        request="vars",
        reply="response.output",
        model="provider.label || provider.id",
        prompt="prompt.label",
        # The top `error` also holds the reason that an assertion failed.
        error="response.error || (!response.output && error)",
    ),
    Layout(
        "an inspect_ai log",
        sign="epoch && input && model && (type(output) == 'object' || error)",
        request="input",
        reply="output",
        reference="target",
        error="output.error || (!output.choices && error)",
    ),
    Layout("a LangSmith data set", "dataset_id && inputs", "inputs", reference="outputs"),
    Layout(
        "LangSmith runs",
        sign="inputs && (type(inputs) == 'object') && (outputs || run_type)",
        request="inputs",
        reply="outputs",
        model="extra.metadata.ls_model_name || extra.invocation_params.model || inputs.model"
        " || metadata.ls_model_name || metadata.model || model",
        reference="reference_outputs",
        wanted="run_type == 'llm'",
    ),
    Layout(
        "a Langfuse export",
        sign="input && (traceId || projectId || promptName || promptVersion || trace_id)",
        request="input",
        reply="output",
        model="model || providedModelName || provided_model_name || input.model || metadata.model",
        prompt="promptName || prompt_name",
        version="promptVersion || prompt_version",
        reference="expectedOutput || expected_output",
        error="level == 'ERROR' && (statusMessage || status_message || level)",
        wanted="type == 'GENERATION'",
    ),
)
_LONGEST_REMARK = 500  # characters; a longer message may be a source
_REQUESTS = {"input", "conversation", "messages"}  # a source's names that may also hold a request


def find_layout(rows: Sequence[Mapping[str, Any]], reading: Reading) -> Layout | None:
    """Return the layout of a log that starts with these opened rows, or None for a plain table."""
    if reading.preset or len(reading.document_columns) > 1 or len(reading.summary_columns) > 1:
        return None
    names = {plain_name(name) for row in rows for name in row}
    if not reading.document_columns and names & (set(DOCUMENTS) - _REQUESTS - {"body", "source"}):
        return None
    flagged = reading.document_columns[0] if reading.document_columns else ""
    if plain_name(flagged) in names and not any(messages_in(row.get(flagged)) for row in rows):
        return None
    has_text = any(isinstance(row.get("input"), str) for row in rows)
    if "summaries" in names or (has_text and named_summaries(rows) - {"output"}):
        return None  # a table, though it may keep a call's id beside its texts
    known = (layout for layout in _LAYOUTS if any(search(layout.sign, row) for row in rows))
    layout = next(known, _CALLS if _are_calls(rows, names) else None)
    if layout and not any(search(layout.wanted, row) for row in rows):
        layout = replace(layout, wanted="")
    return layout


def find_reply_layout(rows: Sequence[Mapping[str, Any]]) -> Layout | None:
    """Return the layout of a file of summaries, whose rows may hold a response and no request."""
    responses = "type(response || `0`) == 'object' || choices"
    has_responses = any(search(responses, row) for row in rows)
    return find_layout(rows, Reading()) or (_CALLS if has_responses else None)


def with_flags(
    layout: Layout, rows: Sequence[Mapping[str, Any]], reading: Reading, where: str
) -> Layout:
    """Return `layout` with the paths that the column flags give in place of its own."""
    flags = {
        "id": reading.id_column,
        "source": next(iter(reading.document_columns), None),
        "reply": next(iter(reading.summary_columns), None),
        "model": reading.system_column,
        "reference": reading.reference_column,
        "key_points": reading.key_points_column,
    }
    paths: dict[str, Any] = {"prompt": "", "version": ""} if reading.system_column else {}
    for field, name in flags.items():
        if name:
            path = find_path(name, rows)
            if not path:
                columns = ", ".join(column[:40] for column in list(rows[0])[:20])
                raise InputError(
                    f"{where}: there is no column {name!r}. The columns are: {columns}."
                )
            paths[field] = path
    layout = replace(layout, **paths)
    models = (as_label(search(layout.model, row)) for row in rows)
    return replace(layout, usual_model=next(filter(None, models), None))


def _are_calls(rows: Sequence[Mapping[str, Any]], names: set[str]) -> bool:
    for row in rows:
        request = search(_CALLS.request, row)
        messages = messages_in(request)
        roles = [message.role for message in messages]
        if _is_conversation(messages) and not search(_CALLS.reply, row):
            return False
        if "assistant" in roles:  # beside a summary, the chat is itself the source
            return named_summaries(rows) <= set(_REPLIES) - {"summary"}
        if roles:  # with a column for each system, it is a plain table
            return named_summaries(rows) <= set(_REPLIES)
        if isinstance(request, Mapping) and "output" in names:
            return True
    has_reply = any(search(_CALLS.reply, row) for row in rows)
    return has_reply and bool(names & {"prompt", "request"}) and names.isdisjoint(DOCUMENTS)


def _is_conversation(messages: Sequence[Message]) -> bool:
    """Return whether a chat goes back and forth with no source in it, and no word of a summary."""
    given = [message for message in messages if message.role != "assistant"]
    return (
        len(messages) - len(given) > 1
        and all(len(text) < _LONGEST_REMARK for role, text in given if role != "system")
        and not any(speaks_of_summary(message.text) for message in given)
    )
