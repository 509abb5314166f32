"""A model's request and response, in any vendor's shape, as messages and a reply."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sumtrace.reading.tables.cells import unpacked
from sumtrace.reading.tables.paths import search

SYSTEM_ROLES = ("system", "developer")
SYSTEM_PROMPT_NOTE = "a system prompt is no part of the source, and is left out"

_ROLES = {
    **dict.fromkeys((*SYSTEM_ROLES, "systemmessage"), "system"),
    **dict.fromkeys(("user", "human", "humanmessage"), "user"),
    **dict.fromkeys(("assistant", "ai", "aimessage", "gpt", "model", "function_call"), "assistant"),
    **dict.fromkeys(("tool", "function", "toolmessage", "function_call_output"), "tool"),
    "reasoning": "assistant",
}
# Where a request keeps its prompt: OpenAI's Chat Completions and Responses, Anthropic, Gemini,
# Ollama, Amazon Titan, LangChain, and the arguments of a traced function.
PROMPTS = ("prompt", "prompts", "contents", "input", "inputText")
_MESSAGES = ("messages", *PROMPTS, "kwargs", "args", "body", "inputBodyJson")
_SYSTEM = ("system", "instructions", "system_prompt", "systemInstruction", "system_instruction")
# What tells each vendor's response from an answer in JSON, and where it keeps the reply.
_REPLIES = {
    "choices[0].message || choices[0].text || choices[0].finish_reason"
    " || (choices == `[]` && model)": "choices[0].message || choices[0].text",
    "candidates[0].content.parts || candidates[0].finishReason": "candidates[0].content",
    "generations[] | [0] | text || message": "generations[] | [0] | text || message",
    "type(done) == 'boolean' && (message.role || response)": "message || response",
    "stopReason && output.message": "output.message",
    "status_code && body": "body",
    "outputBodyJson": "outputBodyJson",
    "stop_reason && (generation || completion)": "generation || completion",
    "results[0].completionReason": "results[0].outputText",
}
# The pieces of text in a stream, which is logged as a list of events.
_STREAMED = (
    "[].[delta.text, delta.partial_json, contentBlockDelta.delta.text, choices[0].delta.content,"
    " outputText, contains(keys(@), 'stop_reason') && (generation || completion)][] | [?@]"
)
_ROLE_KEYS = ("role", "from", "author", "type")
_WRAPPERS = {"output", "message", "messages"}
_BESIDE_CONTENT = {"content", "role", "tool_calls", "refusal", "additional_kwargs"}
_NO_TEXT = ("thinking", "reasoning", "redacted_thinking")


class Message(NamedTuple):
    role: str  # system, user, assistant or tool
    text: str


def messages_in(request: Any) -> list[Message]:
    """Return the messages of a request, with its system prompt first. Anything else has none."""
    request = unpacked(request)
    if isinstance(request, list | tuple):
        found = [message for item in request if (message := _message(item))]
        if not found and len(request) == 1 and isinstance(request[0], list):  # LangChain's batch
            return messages_in(request[0])
        return [] if _has_speakers(request) or 2 * len(found) <= len(request) else found
    if not isinstance(request, Mapping):
        return []
    if message := _message(request):
        return [message]
    lists = (messages_in(request[key]) for key in _MESSAGES if key in request)
    found = next(filter(None, lists), [])
    if not found and ("model" in request or request.keys() <= {*PROMPTS, *_SYSTEM}):
        texts = (content_text(request.get(key)) for key in PROMPTS)
        found = [Message("user", text) for text in texts if text][:1]
    prompts = (content_text(request[key]) for key in _SYSTEM if key in request)
    return found and [*(Message("system", text) for text in prompts if text), *found]


def reply_in(response: Any) -> Any:
    """Return the reply in a response: text, or a structured answer as it is."""
    parsed = unpacked(response)
    if isinstance(parsed, list):
        if pieces := search(_STREAMED, parsed):
            return "".join(map(str, pieces))
        if _is_blocks(parsed):
            return content_text(parsed, "")
        return messages[-1].text if (messages := messages_in(parsed)) else response
    if not isinstance(parsed, Mapping) or not parsed:
        return response
    if message := _message(parsed):
        return message.text
    for sign, path in _REPLIES.items():
        if search(sign, parsed):
            return reply_in(search(path, parsed))
    if parsed.get("object") == "response":
        return content_text(parsed.get("output"))
    if len(parsed) == 1 and parsed.keys() <= _WRAPPERS:
        return reply_in(*parsed.values())
    has_blocks = isinstance(content := parsed.get("content"), list) and _is_blocks(content)
    return _words(parsed, "") if has_blocks or parsed.keys() <= _BESIDE_CONTENT else response


def content_text(content: Any, gap: str = "\n\n") -> str:
    """Return the text of a string, or of blocks but for reasoning. `gap` joins blocks of text."""
    if isinstance(content, str):
        return content
    if isinstance(content, list | tuple):
        said = [(block, text) for block in content if (text := content_text(block))]
        plain = all(isinstance(block, Mapping) and "text" in block for block, _ in said)
        return (gap if plain else "\n\n").join(text for _, text in said)
    if not isinstance(content, Mapping) or content.get("thought"):
        return ""
    match content.get("type"):
        case "tool_use":  # a structured answer
            return json.dumps(content.get("input"), ensure_ascii=False, default=str)
        case "document":
            return content_text(search("source.type == 'text' && source.data", content))
        case kind if kind in _NO_TEXT:
            return ""
    return _words(content)


def _has_speakers(items: Sequence[Any]) -> bool:
    """Return whether a list is of people's turns: with roles such as "agent", or with names."""
    turns = [item for item in items if isinstance(item, Mapping)]
    if any(turn.keys() & {"role", "from", "author"} and not _message(turn) for turn in turns):
        return True
    users = (turn for turn in turns if turn.get("role") == "user")
    return len({str(turn.get("speaker") or turn.get("name")) for turn in users}) > 1


def _is_blocks(items: Sequence[Any]) -> bool:
    kinds = [item.get("type") if isinstance(item, Mapping) else None for item in items]
    return all(kinds) and any(kind in ("text", "output_text", "message") for kind in kinds)


def _message(item: Any) -> Message | None:
    if isinstance(item, list | tuple) and len(item) == 2:  # LangChain's ("human", "...")
        item = {"role": item[0], "content": item[1]}
    if not isinstance(item, Mapping):
        return None
    if item.get("lc") and isinstance(item.get("kwargs"), Mapping):  # LangChain's serialized form
        item = {"type": search("id[-1]", item), **item["kwargs"]}
    elif isinstance(item.get("data"), Mapping):
        item = {"type": item.get("type"), **item["data"]}
    # Gemini's only message needs no role.
    named = next(filter(None, map(item.get, _ROLE_KEYS)), "parts" in item and "user")
    role = _ROLES.get(named.strip().lower()) if isinstance(named, str) else None
    # A reply's blocks may end in mid-sentence, as they do around a citation.
    return Message(role, _words(item, "" if role == "assistant" else "\n\n")) if role else None


def _words(message: Mapping[str, Any], gap: str = "\n\n") -> str:
    keys = ("content", "parts", "text", "value", "arguments", "refusal", "output", "toolResult")
    said = next(filter(None, (content_text(message.get(key), gap) for key in keys)), "")
    return said or content_text(search("tool_calls[0].function.arguments", message))
