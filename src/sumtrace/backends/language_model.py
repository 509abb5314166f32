"""What a summarizer or a judge needs from a model that writes text, local or served."""

from dataclasses import dataclass
from typing import Protocol

from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Reply

ALTERNATIVES = 20  # the most that OpenAI gives for a token


@dataclass(frozen=True)
class Token:
    text: str
    alternatives: tuple[tuple[str, float | None], ...]  # the likeliest tokens here, and logprobs


@dataclass(frozen=True)
class Completion:
    reply: Reply
    tokens: tuple[Token, ...] = ()  # empty unless logprobs were asked for and given


class LanguageModel(Protocol):
    @property
    def concurrency(self) -> int: ...

    def identity(self, seed: int, draw: int) -> object:
        """All that decides a reply besides its prompt, as JSON values. Loads nothing."""

    def task_prefix(self) -> str | None:
        """What goes before a bare document, for a model that takes no instructions."""

    def window(self) -> int | None:
        """The most tokens that a prompt may have, if that is known here."""

    def fits(self, prompt: str) -> bool: ...

    def complete(
        self, prompt: str, seed: int, *, logprobs: bool = False, max_tokens: int | None = None
    ) -> Completion:
        """`max_tokens` replaces the model's own limit for this reply."""


def open_model(spec: str, generation: Generation, runtime: Runtime) -> LanguageModel | None:
    """The model of `openai/MODEL` or `hf/MODEL`, and None for any other spec."""
    provider, _, name = spec.partition("/")
    if provider == "openai" and name:
        from sumtrace.backends.openai_server import ServedModel

        return ServedModel(name, generation)
    if provider == "hf" and name:
        from sumtrace.backends.transformers_model import LocalModel

        return LocalModel(name, generation, runtime)
    return None
