"""The `summarize` verb: one source, one summary."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace

from sumtrace.errors import DocumentError, InputError, ModelError
from sumtrace.files.sources import read_source
from sumtrace.sentences.cleaning import split_summary
from sumtrace.sentences.splitting import split_source
from sumtrace.summarizers.registry import load_systems
from sumtrace.summarizers.specs import Spec
from sumtrace.summarizers.usage import UsageTally
from sumtrace.types.generation import Generation
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document
from sumtrace.verbs.summarize.result import Summarized

log = logging.getLogger(__name__)


def summarize(
    source: str | Sequence[str] | os.PathLike[str],
    system: Spec = "debiased",
    *,
    sentences: int | None = None,
    generation: Generation = Generation(),
    language: str = "en",
    encoding: str = UTF8,
    runtime: Runtime = Runtime(),
    seed: int = 0,
    cache: bool = True,
) -> Summarized:
    """`source` is a text, its sentences, or the `Path` of a file."""
    if isinstance(source, os.PathLike):
        document = read_source(source, encoding)
    else:
        document = Document("source", (source if isinstance(source, str) else tuple(source),))
    split = split_source(document, language)
    if not split.has_text:
        raise InputError(f"{document.id}: it has no sentences to summarize.")
    if sentences is not None:
        generation = replace(generation, sentences=sentences)
    systems = load_systems([system], generation, seed=seed, runtime=runtime, cache=cache)
    ((name, loaded),) = systems.items()
    (reply,) = loaded.run([split])
    if isinstance(reply, DocumentError):
        raise ModelError(f"{name} gave no summary: {reply}") from reply
    summary = split_summary(reply.text, language)
    if summary.unusable and reply.selected is None:
        raise ModelError(f"{name} gave no summary: {summary.unusable}")
    tally = UsageTally()
    tally.add(document.id, reply)
    usage = tally.result()
    warnings = usage.notes
    asked = min(generation.sentences or 0, len(split.sentences))
    if asked and reply.selected and len(reply.selected) > asked:
        warnings.append(f"{name} sets its own length, so --sentences does not apply.")
    for warning in warnings:
        log.warning("%s", warning)
    answer = summary.text
    for aside in reversed(summary.set_aside):
        if aside.kind == "think block":
            answer = answer[: aside.start] + answer[aside.end :]
    return Summarized(
        system=name,
        summary=answer.strip(),
        selected=reply.selected,
        usage=usage,
        warnings=tuple(warnings),
    )
