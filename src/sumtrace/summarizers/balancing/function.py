"""`balanced` from Python: a plain callable."""

import logging
from typing import Any

from sumtrace.errors import DocumentError, InputError
from sumtrace.reading.documents.sources import SourceInput, source_document
from sumtrace.summarizers.registry import load_systems
from sumtrace.summarizers.specs import Spec
from sumtrace.summarizers.system import System
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

log = logging.getLogger(__name__)


class Balanced(System):
    """What `balanced` returns. Call it with a source, or pass it to any verb as a system."""

    balanced = True

    def __init__(self, system: System, language: str, runtime: Runtime, cache: bool) -> None:
        super().__init__(system.spec, **system.settings)
        self._language = language
        loaded = load_systems(self, Generation(), seed=0, runtime=runtime, cache=cache)
        (self._runner,) = loaded.values()

    def __call__(self, source: SourceInput) -> str:
        """Summarize `source`, given in any form that `trace` takes, with one sentence a line."""
        split = split_source(source_document(source), self._language)
        if not split.has_text:
            raise InputError("The source has no sentences to summarize.")
        (reply,) = self._runner.run([split], language=self._language)
        if isinstance(reply, DocumentError):
            raise reply
        if cut := reply.truncation:
            log.warning("The summary is of %.0f%% of the source: %s.", 100 * cut.kept, cut.cause)
        return "\n".join(reply.text)


def balanced(
    system: Spec | System,
    *,
    language: str = "en",
    runtime: Runtime = Runtime(),
    cache: bool = False,
    **settings: Any,
) -> Balanced:
    """Wrap `system` to take its position bias out, as `balanced/SPEC` does.

    Args:
        system: A SPEC, a `System`, a function of the text, or a `Summarizer`.
        language: Of the texts that it will be called with.
        runtime: Where an `hf/` model runs.
        cache: Whether calls store their replies on disk. In a verb, the verb's own setting holds.
        **settings: Any fields of `Generation`. `sentences` is the summary's length, and
            `concurrency` lets a function be called from several threads.

    Returns:
        A function from a source to its summary. It raises `DocumentError` if a call fails.
    """
    if isinstance(system, Balanced):
        raise InputError("That system is balanced already. Wrap a plain one.")
    base = system if isinstance(system, System) else System(system)
    wrapped = Balanced(System(base.spec, **settings).over(base), language, runtime, cache)
    wrapped.name = base.name and f"balanced/{base.name}"
    return wrapped
