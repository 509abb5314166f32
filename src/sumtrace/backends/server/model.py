"""Chat models behind OpenAI's protocol: OpenAI itself, Azure, vLLM, Ollama, llama.cpp."""

import logging
import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import openai
from openai.types.chat import ChatCompletionMessageParam

from sumtrace.backends.completion import ALTERNATIVES, Completion, Form, TooLongError
from sumtrace.backends.jobs import QuotingError
from sumtrace.backends.server.address import NAME_A_KEY, address
from sumtrace.backends.server.replies import (
    Complaint,
    asked_wait,
    hidden_status,
    read_complaint,
    read_completion,
)
from sumtrace.errors import ModelError
from sumtrace.text.splitting.units import encodable
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Reply

_CONCURRENCY = 8
_FAILURES_IN_A_ROW = 20  # the server is down, and each further document would wait in vain
# Settings that a request can do without, and the words by which a server refuses each.
_OPTIONAL = {
    "top_k": ("top_k",),
    "temperature": ("temperature",),
    "logprobs": ("logprobs",),
    "response_format": ("response_format", "schema", "structured", "grammar"),
    "max_tokens": ("max_completion_tokens",),
}
_CLIENTS_WAIT, _LONGEST_WAIT = 60, 900  # seconds: what every client waits, and what is waited here
_FEW_ALTERNATIVES = 5  # the most that Azure gives
# OpenRouter cuts the middle out of a long prompt unless told not to, which would fake a bias.
_UNCUT = {"plugins": [{"id": "context-compression", "enabled": False}], "transforms": []}
_DROPPED = ("RemoteProtocolError", "ReadError", "WriteError")  # as the HTTP library names them
log = logging.getLogger(__name__)


class ServedModel:
    """The client retries 429, 5xx and timeouts, and waits as long as Retry-After says."""

    def __init__(self, name: str, generation: Generation, runtime: Runtime) -> None:
        self.concurrency = generation.concurrency or _CONCURRENCY
        self._name, self._generation, self._address = name, generation, address(generation)
        wanted = {key: getattr(generation, key) for key in ("temperature", "top_k", "max_tokens")}
        self._wanted = {key: value for key, value in wanted.items() if value is not None}
        self._refused: set[str] = set()
        self._alternatives = ALTERNATIVES
        self._answered, self._failures, self._next_request = False, 0, 0.0
        self._lock = threading.Lock()
        self._client = openai.OpenAI(
            api_key=self._address.key or "none",
            base_url=self._address.base,
            default_query=self._address.query,
            default_headers=self._address.headers,
            timeout=generation.timeout,
            max_retries=generation.retries,
            # As hooks, these apply to each of the client's own retries too.
            http_client=openai.DefaultHttpxClient(
                event_hooks={
                    "request": [self._withhold_headers, self._wait_turn],
                    "response": [_read_in_time, self._take_over_a_long_wait],
                }
            ),
        )

    def identity(self, seed: int, draw: int) -> object:
        # The seed is not sent, since some servers refuse it, so a new seed buys no new replies.
        known = self._address.url, self._name, self._wanted, dict(self._generation.parameters), draw
        return (*known, system) if (system := self._generation.system_prompt) else known

    def task_prefix(self) -> None:
        return None

    def window(self) -> None:
        return None

    def fits(self, prompt: str) -> bool:
        return True

    def complete(
        self,
        prompt: str,
        seed: int,
        *,
        logprobs: bool = False,
        max_tokens: int | None = None,
        form: Form | None = None,
    ) -> Completion:
        schema = form and {"name": "answer", "strict": True, "schema": form.schema}
        asked = {
            "max_tokens": max_tokens,
            "logprobs": logprobs,
            "response_format": schema and {"type": "json_schema", "json_schema": schema},
        }
        wanted = self._wanted | {key: value for key, value in asked.items() if value}
        while (completion := self._try(prompt, self._body(wanted))) is None:
            pass  # each turn leaves out one more setting that the server refused
        self._answered, self._failures = True, 0
        return completion

    def _try(self, prompt: str, body: dict[str, Any]) -> Completion | None:
        """Send one request. None means that it can be sent again with other settings."""
        messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": prompt}]
        if system := self._generation.system_prompt:
            messages.insert(0, {"role": "system", "content": system})
        # The client's exceptions can quote the key, so none is chained.
        try:
            response = self._client.chat.completions.create(
                model=self._name,
                messages=messages,
                extra_body=body | dict(self._generation.parameters),
            )
        except openai.APIStatusError as error:
            if (wait := asked_wait(error.response)) > _LONGEST_WAIT:
                raise ModelError(
                    f"The server at {self._address.host} asks for a wait of {wait / 60:,.0f} "
                    "minutes. Run the command again then, to resume from the cache."
                ) from None
            complaint = read_complaint(error.status_code, error.body, prompt)
            if complaint.fault == "out of tokens":  # it spent them all on reasoning
                return Completion(Reply(text="", unfinished=True))
            if self._learn_refusal(complaint, body):
                return None
            raise self._explain(complaint) from None
        except openai.APIConnectionError as error:
            raise self._explain_silence(error) from None
        except (openai.APIError, ValueError):
            raise self._failure("sent a reply that is not valid JSON") from None
        try:
            return read_completion(response, f"{system}\n{prompt}" if system else prompt)
        except (AttributeError, LookupError, TypeError, ValueError):  # the client checks no field
            raise self._failure("sent something other than a chat completion") from None

    def _body(self, wanted: dict[str, Any]) -> dict[str, Any]:
        body = {name: value for name, value in wanted.items() if name not in self._refused}
        # Ollama ignores the newer name, so it is used only once the older one has been refused.
        if "max_tokens" in wanted and "max_tokens" not in body:
            body["max_completion_tokens"] = wanted["max_tokens"]
        if "logprobs" in body:
            body["top_logprobs"] = self._alternatives
        return body | _UNCUT if f".{self._address.host}".endswith(".openrouter.ai") else body

    def _learn_refusal(self, complaint: Complaint, body: dict[str, Any]) -> bool:
        """Tell whether the server refused a setting that the request can do without."""
        if complaint.status not in (400, 403, 422) or complaint.fault:
            return False
        said = complaint.words
        if "top_logprobs" in said and body.get("top_logprobs", 0) > _FEW_ALTERNATIVES:
            self._alternatives = _FEW_ALTERNATIVES
            return True
        named = {
            name for name in _OPTIONAL.keys() & body for word in _OPTIONAL[name] if word in said
        }
        with self._lock:
            for name in sorted(named - self._refused - {"max_tokens"}):
                log.warning("%s does not take %s, so it is left out.", self._name, name)
            self._refused |= named
        return bool(named)

    def _explain(self, complaint: Complaint) -> ModelError:
        status, fault, key = complaint.status, complaint.fault, self._address.key
        variable = self._address.key_variable
        answered = f"The server at {self._address.host} answered {status}"
        if not variable and (status in (401, 402, 403) or fault == "bad key"):
            return ModelError(f"{answered}, and was sent no key. {NAME_A_KEY}")
        if status == 401 or fault == "bad key":  # the server's own words may quote part of the key
            state = "refused the key in" if key else "wants a key. Put it in"
            return ModelError(f"{answered}: it {state} {variable}.")
        said = complaint.message.replace(key, "[key]") if key else complaint.message
        said = " ".join(encodable(said).split())[:200]
        if fault == "flagged":
            return QuotingError(f"the server's filter refused this input with {status}", said)
        if status == 402 or fault == "no credit":
            return ModelError(f"{answered} ({said}). Check the balance behind {variable}.")
        if status in (403, 404, 405):
            return ModelError(
                f"{answered} ({said}). Check the model's name ({self._name}), that --base-url ends "
                f"as the server expects (often in /v1), and what {variable or 'it'} allows."
            )
        if status == 413 or (status != 429 and fault == "too long"):
            return TooLongError(
                "too long for the model's context window. Give the server a larger one, or cut "
                f"the input with --max-words. It answered {status}",
                said,
            )
        if status in (400, 422):  # about this document, and no sign that the server is down
            return QuotingError(f"the server answered {status}", said)
        return self._failure(f"answered {status}", said)

    def _explain_silence(self, error: openai.APIConnectionError) -> ModelError:
        if isinstance(error, openai.APITimeoutError):
            return self._failure(
                f"did not answer in {self._generation.timeout:g} s (see --timeout)"
            )
        if type(error.__cause__).__name__ in _DROPPED:
            return self._failure("closed the connection before its reply was whole")
        if self._answered:
            return self._failure("could not be reached")
        host = self._address.host
        return ModelError(f"The server at {host} could not be reached. Check it, and --base-url.")

    def _failure(self, what: str, *quoted: str) -> ModelError:
        """Return one document's loss, or the run's if the server has stopped working."""
        with self._lock:
            self._failures += 1
        if self._failures >= _FAILURES_IN_A_ROW:
            return ModelError(
                f"{_FAILURES_IN_A_ROW} requests in a row failed. Last, the server at "
                f"{self._address.host} {': '.join((what, *quoted))}. Run the command again to "
                "resume from the cache."
            )
        return QuotingError(f"the server {what}", *quoted)

    def _withhold_headers(self, request: Any) -> None:
        for header in list(request.headers):
            if not self._address.may_send(header.lower(), str(request.url)):
                del request.headers[header]

    def _take_over_a_long_wait(self, response: Any) -> None:
        """Hold back every request for a Retry-After that the client would not wait for."""
        wait = asked_wait(response)
        if wait > _LONGEST_WAIT:
            response.headers["x-should-retry"] = "false"
        elif wait > _CLIENTS_WAIT:
            log.info("Waiting %.0f s, as the server at %s asks.", wait, self._address.host)
            for header in ("retry-after", "retry-after-ms"):
                response.headers.pop(header, None)
            with self._lock:
                self._next_request = max(self._next_request, time.monotonic() + wait)

    def _wait_turn(self, request: Any) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_request)
            self._next_request = turn + 60 / (self._generation.requests_per_minute or math.inf)
        time.sleep(turn - now)
        request.extensions["deadline"] = time.monotonic() + self._generation.timeout


def _read_in_time(response: Any) -> None:
    """Read a reply by its deadline, and give an error inside a 200 its true status.

    The client's own timeout starts again with each byte, so it never stops a reply that trickles.
    """
    chunks = response.iter_raw()

    def timely() -> Iterator[bytes]:
        for chunk in chunks:
            if time.monotonic() > response.request.extensions["deadline"]:
                # The client's major versions use different HTTP libraries, with the same names.
                raise sys.modules[type(response).__module__].ReadTimeout("past the deadline")
            yield chunk

    response.iter_raw = timely
    response.read()
    if response.status_code == 200:
        with suppress(ValueError):
            response.status_code = hidden_status(response.json()) or 200
