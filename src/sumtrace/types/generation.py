"""How summarizers are run, and what running them took."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from sumtrace.errors import InputError
from sumtrace.types.base import Record
from sumtrace.types.text import Truncation

SPECS = (
    "lead-K, tail-K, random-K, textrank, debiased, openai/MODEL, hf/MODEL, checkpoint/PATH, "
    "python/MODULE:FUNCTION, repaired/SPEC or balanced/SPEC"
)
BALANCED, REPAIRED = "balanced/", "repaired/"
OPENAI = "https://api.openai.com/v1"
NO_KEY = ""  # as `api_key_env`
WRAPPERS = BALANCED, REPAIRED
PROMPTS = ("prompt", "system_prompt")  # each has a twin that names a file

_AT_LEAST = {"sentences": 1, "max_words": 1, "temperature": 0, "top_k": 1, "max_tokens": 1}
_AT_LEAST |= {"concurrency": 1, "retries": 0}


@dataclass(frozen=True)
class Generation:
    """Options for the systems that sumtrace runs. None leaves a choice to the preset or model.

    Attributes:
        prompt: A template with `{document}`, or a preset from Appendix H of Rahimi et al. Each
            preset sets temperature 0.3 and top-k 50. `cnndm` asks for 3 sentences in 150 tokens,
            and `xsum` and `samsum` for 1 in 50. `arxiv`, `govreport`, `multinews` and `pair` allow
            250. The paper gives only a range of tokens, so those figures are ours. A model
            that spends them on reasoning gets 8,192 more, unless `max_tokens` is set. Without a
            prompt, a chat model is asked to "Summarize the following text in 3 sentences." A
            sequence-to-sequence model gets the bare document, after any task prefix.
        sentences: How many sentences a summary should have. It also fills `{sentences}` in a
            prompt.
        max_words: Cut any input to this many words, and record the cut.
        temperature: Default: the server's, and no sampling for `hf/`. A server gets no seed.
        top_k: Sample among this many tokens.
        max_tokens: The longest reply. Default: the model's own, or else 256 for `hf/`.
        parameters: Passed to the model as they are.
        base_url: The server of `openai/` systems. It may carry Azure's `?api-version=`. Default:
            `OPENAI_BASE_URL`, or else OpenAI.
        api_key_env: The name of the variable that holds the key, so that settings hold no secret.
            Default: `OPENAI_API_KEY` for the run's own server. A system or judge on another server
            gets no key unless it names one. An empty name sends none.
        concurrency: How many calls run at once. The default is 8 for a server and 1 for a function.
            An `hf/` model always takes one at a time.
        requests_per_minute: The most requests to send to each model in a minute, with retries.
        retries: Further tries after 429, 5xx or a timeout.
        timeout: Seconds for each try.
        system_prompt: The system message of a chat model. An `hf/` model with no such role gets it
            in the user's turn.
        prompt_file: A UTF-8 file that holds `prompt`.
        system_prompt_file: A UTF-8 file that holds `system_prompt`.
    """

    prompt: str | None = None
    sentences: int | None = None
    max_words: int | None = None
    temperature: float | None = None
    top_k: int | None = None
    max_tokens: int | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)
    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: int | None = None
    requests_per_minute: float | None = None
    retries: int = 4
    timeout: float = 300
    system_prompt: str | None = None
    prompt_file: str | Path | None = None
    system_prompt_file: str | Path | None = None

    def __post_init__(self) -> None:
        for name, least in _AT_LEAST.items():
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                raise InputError(f"{name} must be {least} or more, not {value}.")
        for name in ("requests_per_minute", "timeout"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"{name} must be more than 0, not {value}.")
        for name in PROMPTS:
            if getattr(self, name) is not None and getattr(self, f"{name}_file") is not None:
                raise InputError(f"Give {name} or {name}_file, not both.")
        try:
            json.dumps(dict(self.parameters), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"parameters must be values that JSON can hold: {error}") from error

    @property
    def server(self) -> str:
        """The address that `openai/` models are asked at."""
        return (self.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI).rstrip("/")

    def keyed_beside(self, run: "Generation") -> "Generation":
        """Lend the `run`'s key to settings that name none, but only if their server is its own."""
        if self.api_key_env is not None:
            return self
        same = origin(self.server) == origin(run.server)
        return replace(self, api_key_env=run.api_key_env if same else NO_KEY)


def unwrapped(spec: str) -> tuple[str, str]:
    """Split a SPEC into its wrapper, such as "balanced/" or "", and the rest."""
    wrapper = next((each for each in WRAPPERS if spec.startswith(each)), "")
    return wrapper, spec.removeprefix(wrapper)


def origin(url: str) -> object:
    """Return what makes two addresses the same server: their scheme, host and port."""
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname, parts.port or {"https": 443}.get(parts.scheme, 80)
    except ValueError:  # it is refused, with a message, when it is used
        return url


class Usage(Record):
    """What one system's replies took, whether they came now or from the cache."""

    replies: int
    prompt_tokens: int | None  # None from a system that counts no tokens
    completion_tokens: int | None
    unfinished: int  # replies that stopped at the token limit
    truncated: dict[str, Truncation]  # by the input's id
    calls: int | None = None  # of the model or function; `balanced/` makes several for a reply
    spec: str | None = None  # None for a function or object that was passed in Python
    flags: tuple[str, ...] = ()  # of a command that runs it again, with a placeholder for a secret
    repairs: dict[str, int] = {}  # noqa: RUF012 - of `repaired/`: its replies by `Reply.repair`

    def balanced_flags(self, name: str, wrapper: str = BALANCED) -> tuple[str, ...] | None:
        """Return the flags that run the system `name` beside its `balanced/` or other form.

        None if no command can: it is wrapped already, or was passed in Python.
        """
        if not self.flags or not self.spec or self.spec.startswith(WRAPPERS):
            return None
        listed = self.flags[0] == "--systems"
        return (*self.flags, "--system", wrapper + (name if listed else self.spec))

    @property
    def truncation_note(self) -> str | None:
        """The sentence that goes before any verdict on a system that saw cut input."""
        if not self.truncated:
            return None
        cuts = self.truncated.values()
        causes = " and ".join(sorted({cut.cause for cut in cuts}))
        kept = sum(cut.kept for cut in cuts) / len(cuts)
        return (
            f"{len(cuts):,} of {self.replies:,} inputs were cut by {causes}, "
            f"to {kept:.0%} of their length on average."
        )

    @property
    def notes(self) -> list[str]:
        """Whatever limited the system, and so may explain a bias."""
        notes = [self.truncation_note] if self.truncation_note else []
        if self.unfinished:
            notes.append(
                f"{self.unfinished:,} of {self.replies:,} replies stopped at the token limit, "
                "which loses what they would have said last. "
                + ("Raise --max-tokens." if self.spec else "Raise that limit.")
            )
        if failed := self.repairs.get("failed"):
            notes.append(f"For {failed:,} summaries the second call failed, so the drafts stand.")
        return notes
