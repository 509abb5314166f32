"""The `summarize` verb: one source, one summary."""

import logging

from sumtrace.errors import DocumentError, InputError, ModelError
from sumtrace.reading.documents.sources import SourceInput, source_document
from sumtrace.summarizers.registry import load_systems
from sumtrace.summarizers.specs import Spec
from sumtrace.summarizers.system import System
from sumtrace.summarizers.usage import UsageTally
from sumtrace.text.languages import source_language
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.replies.remarks import without_thinking
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import AUTO, Runtime
from sumtrace.verbs.summarize.result import Summarized

log = logging.getLogger(__name__)


def summarize(
    source: SourceInput,
    system: Spec | System = "debiased",
    *,
    sentences: int | None = None,
    generation: Generation = Generation(),
    language: str = AUTO,
    encoding: str = UTF8,
    runtime: Runtime = Runtime(),
    seed: int = 0,
    cache: bool = True,
) -> Summarized:
    """Summarize one source.

    Args:
        source: As for `trace`: a text, the `Path` of a file, a list of sentences or of turns,
            or {id: text}.
        system: A SPEC, a `System`, a function of the text, or a `Summarizer`.
        sentences: How many to extract or ask for. It overrides `generation` and a `System`.
        generation: The prompt, the server and other settings.
        language: The source's language, such as "de". "auto" detects it.
        encoding: The encoding of a source that is a file.
        runtime: Where a local model runs.
        seed: Seeds every draw.
        cache: Whether to read and store replies on disk.
    """
    document = source_document(source, encoding)
    language = source_language(language, [document])
    split = split_source(document, language)
    if not split.has_text:
        raise InputError(f"{document.id}: it has no sentences to summarize.")
    if sentences is not None:
        base = system if isinstance(system, System) else System(system)
        system = System(base.spec, sentences=sentences).over(base)
    systems = load_systems([system], generation, seed=seed, runtime=runtime, cache=cache)
    ((name, loaded),) = systems.items()
    (reply,) = loaded.run([split], language=language)
    if isinstance(reply, DocumentError):
        raise ModelError(f"{name} gave no summary: {reply}") from reply
    summary = split_summary(reply.text, language, split)
    if summary.unusable and reply.selected is None:
        raise ModelError(f"{name} gave no summary: {summary.unusable}")
    tally = UsageTally(loaded.spec, loaded.flags)
    tally.add(document.id, reply)
    usage = tally.result()
    warnings = usage.notes
    asked = min(loaded.blueprint.generation.sentences or 0, len(split.sentences))
    if asked and reply.selected and len(reply.selected) > asked:
        warnings.append(f"{name} sets its own length, so --sentences does not apply.")
    for warning in warnings:
        log.warning("%s", warning)
    return Summarized(
        system=name,
        summary=without_thinking(summary.text).strip(),
        selected=reply.selected,
        usage=usage,
        warnings=tuple(warnings),
    )
