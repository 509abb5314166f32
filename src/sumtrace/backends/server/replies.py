"""Reading what an OpenAI-compatible server sends back: a completion, or a complaint."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from openai.types.chat import ChatCompletion

from sumtrace.backends.completion import Completion, Token
from sumtrace.errors import DocumentError
from sumtrace.text.splitting.units import encodable
from sumtrace.text.words import count_words
from sumtrace.types.text import Reply, Truncation

# Servers give the same status for unlike faults, so only their words tell these apart.
_FAULTS = {
    "flagged": r"was flagged|requires moderation|content[ _](policy|filter|management)",
    "too long": r"context[ _](size|length|window)|maximum model length|is too long"
    r"|input token count.{0,30}exceeds",
    "out of tokens": r"output limit was reached",
    "bad key": r"(invalid|incorrect|valid|expired|missing)[ _](x-)?api[ _-]key"
    r"|api[ _]key[ _](is )?(not valid|invalid|expired|not found)",
    "no credit": r"credit balance is too low|insufficient[ _](quota|credits|balance)"
    r"|reached your specified (workspace )?API usage limits|billing_hard_limit",
}
# Roughly where tokenizers cut before they merge, so a text has at least this many tokens.
_PIECE = re.compile(r"[^\w\s]?[^\W\d_]+|\d{1,3}|[^\w\s]+")
_MOST_BYTES_A_TOKEN = 5.5  # English takes 4 to 5


@dataclass(frozen=True)
class Complaint:
    status: int
    message: str  # which may quote the prompt or the key
    words: str  # the message, with the error's type, code and parameter
    fault: str | None  # a key of _FAULTS


def read_complaint(status: int, body: object, prompt: str) -> Complaint:
    error = _error_in(body) or body
    fields = error if isinstance(error, dict) else {"message": error}
    message = str(fields.get("message") or fields.get("detail") or error or "no reason given")
    words = " ".join([message, *(str(fields.get(key) or "") for key in ("type", "code", "param"))])
    if isinstance(metadata := fields.get("metadata"), dict):  # OpenRouter's
        words += " was flagged" if "flagged_input" in metadata else f" {metadata.get('raw', '')}"
    found = ((fault, re.search(pattern, words, re.I)) for fault, pattern in _FAULTS.items())
    # A server may echo the document, and a support call may well say "invalid API key".
    echoes = any(message[at : at + 40] in prompt for at in range(0, len(message) - 39, 10))
    faults = (fault for fault, match in found if match and not (echoes and match[0] in prompt))
    return Complaint(status, message, words, next(faults, None))


def hidden_status(body: object) -> int | None:
    """Return the status of an error that came inside a 200, as OpenRouter's can."""
    error = _error_in(body)
    if not error:
        return None
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, int) and 400 <= code < 600 else 502


def _error_in(body: Any) -> object:
    if isinstance(body, list) and body:  # Gemini's
        body = body[0]
    if not isinstance(body, dict):
        return None
    if body.get("error") or not isinstance(choices := body.get("choices"), list) or not choices:
        return body.get("error")
    broke_off = isinstance(choices[0], dict) and choices[0].get("finish_reason") == "error"
    return _error_in(choices[0]) or ("it failed midway through its reply" if broke_off else None)


def read_completion(response: ChatCompletion, prompt: str) -> Completion:
    choice, usage = response.choices[0], response.usage
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        raise DocumentError("the model refused, or the server's filter withheld its reply")
    prompt_tokens = usage.prompt_tokens if usage else None
    reply = Reply(
        text=encodable(_text(choice.message.content)),  # a token limit can cut an emoji in half
        truncation=silent_cut(prompt, prompt_tokens),
        prompt_tokens=prompt_tokens,
        completion_tokens=usage.completion_tokens if usage else None,
        unfinished=choice.finish_reason == "length",
    )
    tokens = [
        Token(token.token, tuple((top.token, top.logprob) for top in token.top_logprobs or ()))
        for token in (choice.logprobs.content if choice.logprobs else None) or ()
    ]
    return Completion(reply, tuple(tokens))


def silent_cut(prompt: str, counted: int | None) -> Truncation | None:
    """Infer a cut that shows only in the server's count of the prompt's tokens, as Ollama's does.

    The tokenizer is unknown, but prose takes about 1.3 tokens a word and never under one. A count
    that is merely low is believed, unless it also sits where a cut leaves it: at a multiple of
    1,024, or above one by the few tokens that Ollama keeps from the start.
    """
    if not counted:
        return None
    expected = 1.3 * count_words(prompt)
    cut = counted < 0.7 * expected
    if not cut and counted > 1000 and (counted + 1) % 1024 <= 4:
        # Numbers and most other languages take more tokens than their words suggest.
        pieces, size = len(_PIECE.findall(prompt)), len(encodable(prompt).encode())
        expected = max(expected, 1.3 * pieces, size / _MOST_BYTES_A_TOKEN / 0.92)
        cut = counted < 0.92 * expected
    cause = "the server's context window (it counted fewer tokens than were sent)"
    return Truncation(cause=cause, kept=counted / expected) if cut else None


def _text(content: object) -> str:
    if isinstance(content, list):  # some servers send typed parts, with reasoning among them
        return "".join(part.get("text", "") for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def asked_wait(response: Any) -> float:
    """Return the seconds that a busy server asks for in Retry-After, as a number or a date."""
    if response.status_code == 429 or response.status_code >= 500:
        said = response.headers.get("retry-after", "")
        with suppress(ValueError):
            return float(said)
        with suppress(ValueError, OverflowError):
            return float(parsedate_to_datetime(said).timestamp() - time.time())
    return 0
