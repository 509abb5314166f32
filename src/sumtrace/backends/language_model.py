"""What a summarizer or a judge needs from a model that writes text, and the table of providers."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Protocol

from sumtrace.backends.completion import Completion, Form
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

# Each class takes (MODEL, generation, runtime). It is named, so that its client loads only on use.
PROVIDERS = {
    "openai": "sumtrace.backends.server.model:ServedModel",
    "hf": "sumtrace.backends.transformers_model:LocalModel",
}


class LanguageModel(Protocol):
    """A model with its settings. `Generation.system_prompt` goes before every prompt."""

    @property
    def concurrency(self) -> int: ...

    def identity(self, seed: int, draw: int) -> object:
        """Return all that decides a reply besides its prompt, as JSON values. Loads nothing."""

    def task_prefix(self) -> str | None:
        """Return what goes before a bare document, for a model that takes no instructions."""

    def window(self) -> int | None:
        """Return the most tokens that a prompt may have, if that is known here."""

    def fits(self, prompt: str) -> bool:
        """Tell whether `prompt` and a reply fit the window, as far as that is known here."""

    def complete(
        self,
        prompt: str,
        seed: int,
        *,
        logprobs: bool = False,
        max_tokens: int | None = None,
        form: Form | None = None,
    ) -> Completion:
        """Ask for one reply.

        `max_tokens` replaces the model's own limit. `form` is enforced only where the provider
        can do that, so the caller still checks the reply.
        """


def names_model(spec: str) -> bool:
    """Tell whether `spec` is PROVIDER/MODEL, such as `openai/gpt-4o`."""
    provider, _, name = spec.partition("/")
    return provider in PROVIDERS and bool(name)


def open_model(spec: str, generation: Generation, runtime: Runtime) -> LanguageModel | None:
    """Return the model of PROVIDER/MODEL, and None for any other spec."""
    if not names_model(spec):
        return None
    provider, _, name = spec.partition("/")
    kind: Callable[[str, Generation, Runtime], LanguageModel] = resolve_name(PROVIDERS[provider])
    return kind(name, generation, runtime)
