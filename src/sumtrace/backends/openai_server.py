"""Chat models behind OpenAI's protocol: OpenAI itself, vLLM, Ollama, llama.cpp."""

import logging
import os
import re
import threading
import time
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletion

from sumtrace.backends.jobs import QuotingError
from sumtrace.backends.language_model import ALTERNATIVES, Completion, Token
from sumtrace.errors import DocumentError, InputError, ModelError
from sumtrace.sentences.units import encodable
from sumtrace.sentences.word_units import count_words
from sumtrace.types.generation import Generation
from sumtrace.types.text import Reply, Truncation

_OPENAI = "https://api.openai.com/v1"
_CONCURRENCY = 8
_FAILURES_IN_A_ROW = 20  # the server is down, and each further document would wait in vain
_TOO_LONG = re.compile(r"context[ _](size|length|window)|maximum model length|is too long", re.I)
_OPTIONAL = ("top_k", "temperature", "logprobs")
log = logging.getLogger(__name__)


class ServedModel:
    """The client retries 429, 5xx and timeouts, and waits as long as Retry-After says."""

    def __init__(self, name: str, generation: Generation) -> None:
        self.concurrency = generation.concurrency or _CONCURRENCY
        self._name, self._generation = name, generation
        self._url = (generation.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip(
            "/"
        )
        self._host = _host(self._url)
        self._key = _key(generation.api_key_env, required=self._url == _OPENAI)
        wanted = {
            name: getattr(generation, name) for name in ("temperature", "top_k", "max_tokens")
        }
        self._wanted = {name: value for name, value in wanted.items() if value is not None}
        self._refused: set[str] = set()
        self._answered, self._failures, self._next_request = False, 0, 0.0
        self._lock = threading.Lock()
        self._client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=self._url,
            timeout=generation.timeout,
            max_retries=generation.retries,
            # As a hook, the rate limit counts the client's own retries too.
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [self._wait_turn]}),
        )

    def identity(self, seed: int, draw: int) -> object:
        # The seed is not sent, since some servers refuse it, so a new seed buys no new replies.
        return self._url, self._name, self._wanted, dict(self._generation.parameters), draw

    def task_prefix(self) -> None:
        return None

    def window(self) -> None:
        return None

    def fits(self, prompt: str) -> bool:
        return True

    def complete(
        self, prompt: str, seed: int, *, logprobs: bool = False, max_tokens: int | None = None
    ) -> Completion:
        wanted = self._wanted | ({"max_tokens": max_tokens} if max_tokens else {})
        response = self._request(prompt, wanted | ({"logprobs": True} if logprobs else {}))
        try:
            completion = _completion(response, prompt)
        except (AttributeError, LookupError, TypeError, ValueError):  # the client checks no field
            raise self._failure("sent something other than a chat completion") from None
        self._answered, self._failures = True, 0
        return completion

    def _request(self, prompt: str, wanted: dict[str, Any]) -> ChatCompletion:
        while True:
            body = self._body(wanted)
            try:
                return self._client.chat.completions.create(
                    model=self._name,
                    messages=[{"role": "user", "content": prompt}],
                    extra_body=body | dict(self._generation.parameters),
                )
            except openai.APIStatusError as error:
                if not self._learn_refusal(error, body):
                    # The client's exception can quote the key, so it is not chained.
                    raise self._explain(error) from None
            except openai.APITimeoutError:
                late = f"did not answer in {self._generation.timeout:g} s (see --timeout)"
                raise self._failure(late) from None
            except openai.APIConnectionError:
                raise self._failure("could not be reached", reachable=False) from None
            except (openai.APIError, ValueError):
                raise self._failure("sent a reply that is not valid JSON") from None

    def _body(self, wanted: dict[str, Any]) -> dict[str, Any]:
        body = {name: value for name, value in wanted.items() if name not in self._refused}
        # Ollama ignores the newer name, so it is used only once the older one has been refused.
        if "max_tokens" in wanted and "max_tokens" not in body:
            body["max_completion_tokens"] = wanted["max_tokens"]
        if "logprobs" in body:
            body["top_logprobs"] = ALTERNATIVES
        return body

    def _learn_refusal(self, error: openai.APIStatusError, body: dict[str, Any]) -> bool:
        """Whether the error names a setting that the request can be sent again without."""
        said = str(error.body)
        if error.status_code not in (400, 403, 422) or _TOO_LONG.search(said):
            return False
        named = [name for name in _OPTIONAL if name in body and name in said]
        if "max_tokens" in body and "max_completion_tokens" in said:
            named.append("max_tokens")
        with self._lock:
            for name in set(named) - self._refused - {"max_tokens"}:
                log.warning("%s does not take %s, so it is left out.", self._name, name)
            self._refused.update(named)
        return bool(named)

    def _explain(self, error: openai.APIStatusError) -> ModelError:
        status, variable = error.status_code, self._generation.api_key_env
        if status == 401:  # the server's own words may quote part of the key
            state = "refused the key in" if self._key else "wants a key. Put it in"
            return ModelError(f"The server at {self._host} answered 401: it {state} {variable}.")
        said = self._quote(error)
        if status in (402, 403, 404, 405) or error.code == "insufficient_quota":
            return ModelError(
                f"The server at {self._host} answered {status} ({said}). Check the model's name "
                f"({self._name}), that --base-url ends as the server expects (often in /v1), and "
                f"what {variable} allows."
            )
        if status == 413 or (status != 429 and _TOO_LONG.search(str(error.body))):
            return QuotingError(
                "too long for the model's context window. Give the server a larger one, or cut "
                f"the input with --max-words. It answered {status}",
                said,
            )
        if status in (400, 422):  # about this document, and no sign that the server is down
            return QuotingError(f"the server answered {status}", said)
        return self._failure(f"answered {status}", said)

    def _quote(self, error: openai.APIStatusError) -> str:
        said = error.body.get("message") if isinstance(error.body, dict) else None
        text = str(said or error.message)
        hidden = text.replace(self._key, "[key]") if self._key else text
        return " ".join(encodable(hidden).split())[:200]

    def _failure(self, what: str, *quoted: str, reachable: bool = True) -> ModelError:
        """One document's loss, unless the server has never worked or has stopped working."""
        with self._lock:
            self._failures += 1
        if not reachable and not self._answered:
            return ModelError(f"The server at {self._host} {what}. Check it, and --base-url.")
        if self._failures >= _FAILURES_IN_A_ROW:
            return ModelError(
                f"{_FAILURES_IN_A_ROW} requests in a row failed. Last, the server at {self._host} "
                f"{': '.join((what, *quoted))}. Run the command again to resume from the cache."
            )
        return QuotingError(f"the server {what}", *quoted)

    def _wait_turn(self, request: object) -> None:
        if self._generation.requests_per_minute:
            with self._lock:
                now = time.monotonic()
                turn = max(now, self._next_request)
                self._next_request = turn + 60 / self._generation.requests_per_minute
            time.sleep(turn - now)


def _completion(response: ChatCompletion, prompt: str) -> Completion:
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
    """A cut that shows only in the server's count of the prompt's tokens, as Ollama's does.

    The tokenizer is unknown, but prose takes about 1.3 tokens a word and never under one. A
    count that is merely low is believed unless it also sits where windows end.
    """
    if not counted:
        return None
    words = count_words(prompt)
    at_a_window = counted > 1000 and (counted + 1) % 1024 <= 3
    if counted >= words * (1.2 if at_a_window else 0.9):
        return None
    cause = "the server's context window (it counted fewer tokens than were sent)"
    return Truncation(cause=cause, kept=counted / (1.3 * words))


def _text(content: object) -> str:
    if isinstance(content, list):  # some servers send typed parts, with reasoning among them
        return "".join(part.get("text", "") for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _host(url: str) -> str:
    """The part of an address that is safe to show: the rest may hold a password or a token."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    except ValueError:
        pass
    raise InputError("--base-url must be an address such as http://localhost:11434/v1.")


def _key(variable: str, *, required: bool) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", variable):
        raise InputError("--api-key-env takes the name of an environment variable, not a key.")
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise ModelError(f"Set {variable} to use OpenAI, or give your server's --base-url.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds characters that no key has. Copy the key again.")
    return key
