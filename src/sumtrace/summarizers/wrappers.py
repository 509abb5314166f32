"""`balanced` and `repaired` from Python: plain callables."""

import logging
from typing import Any

from sumtrace.errors import DocumentError, InputError
from sumtrace.reading.documents.sources import SourceInput, source_document
from sumtrace.summarizers.registry import load_systems
from sumtrace.summarizers.specs import Spec
from sumtrace.summarizers.system import System
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import BALANCED, REPAIRED, Generation
from sumtrace.types.settings import Runtime

log = logging.getLogger(__name__)


class Wrapped(System):
    """What `balanced` and `repaired` return. Call it with a source, or pass it to any verb."""

    def __init__(
        self, wrapper: str, base: Spec | System, settings: dict[str, Any], language: str, **how: Any
    ) -> None:
        base = base if isinstance(base, System) else System(base)
        if base.wrapper:
            raise InputError(f"That system is {base.wrapper[:-1]} already. Wrap a plain one.")
        system = System(base.spec, **settings).over(base)
        super().__init__(system.spec, name=base.name and wrapper + base.name, **system.settings)
        self.wrapper, self._language = wrapper, language
        (self._runner,) = load_systems(self, Generation(), seed=0, **how).values()

    def __call__(self, source: SourceInput) -> str:
        """Summarize `source`, given in any form that `trace` takes."""
        split = split_source(source_document(source), self._language)
        if not split.has_text:
            raise InputError("The source has no sentences to summarize.")
        (reply,) = self._runner.run([split], language=self._language)
        if isinstance(reply, DocumentError):
            raise reply
        if cut := reply.truncation:
            log.warning("The summary is of %.0f%% of the source: %s.", 100 * cut.kept, cut.cause)
        return reply.whole


def balanced(
    system: Spec | System,
    *,
    language: str = "en",
    runtime: Runtime = Runtime(),
    cache: bool = False,
    **settings: Any,
) -> Wrapped:
    """Wrap `system` to take its position bias out, as `balanced/SPEC` does.

    Args:
        system: A SPEC, a `System`, a function of the text, or a `Summarizer`.
        language: The language of the texts that it will be called with.
        runtime: Where an `hf/` model runs.
        cache: Whether direct calls store their replies on disk. When it is passed to `audit` or
            another verb, that verb's `cache` applies instead.
        **settings: Any fields of `Generation`. `sentences` is the summary's length, and
            `concurrency` lets a function be called from several threads.

    Returns:
        A function from a source to its summary. It raises `DocumentError` if a call fails.
    """
    return Wrapped(BALANCED, system, settings, language, runtime=runtime, cache=cache)


def repaired(
    system: Spec | System,
    *,
    language: str = "en",
    runtime: Runtime = Runtime(),
    cache: bool = False,
    entailment: str | None = None,
    **settings: Any,
) -> Wrapped:
    """Wrap `system` to mend its errors and important omissions, as `repaired/SPEC` does.

    Args:
        system: A chat model's SPEC, a `System`, or a function that gives its text to a chat model.
            On a second call, that text is the source, then the draft, then what is wrong with it.
        language: The language of the texts that it will be called with.
        runtime: Where local models run.
        cache: Whether direct calls store their replies on disk. When it is passed to `audit` or
            another verb, that verb's `cache` applies instead.
        entailment: The model that checks each draft, as in `trace`. Inside an audit, the audit's
            own local model is used instead.
        **settings: Any fields of `Generation`.

    Returns:
        A function from a source to its summary. It raises `DocumentError` if the first call fails.
        If the second fails, it logs a warning and returns the draft.
    """
    how = {"runtime": runtime, "cache": cache, "entailment": entailment}
    return Wrapped(REPAIRED, system, settings, language, **how)
