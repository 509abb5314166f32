"""One summary, traced to its source."""

from sumtrace.coverage.kinds.own import Kinds
from sumtrace.protocols import PairScorer, Progress
from sumtrace.reading.documents.sources import SourceInput, TextInput
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Method
from sumtrace.verbs.trace.result import Trace
from sumtrace.verbs.trace.tracer import Tracer


def trace(
    source: SourceInput,
    summary: TextInput,
    *,
    method: Method | str | PairScorer = "fast",
    encoding: str = UTF8,
    cache: bool = True,
    key_points: TextInput | None = None,
    entailment: str | None = None,
    kinds: Kinds | None = None,
    progress: Progress | None = None,
) -> Trace:
    """Find each sentence's sources, whether it is true to them, and what the summary drops.

    For many summaries, keep a `Tracer`.

    Args:
        source: The text itself, a Path, a list of sentences, a list of turns or {id: text}.
        summary: The text itself, a Path or a list of sentences.
        method: The attribution method: its name, a `Method` with its settings, or your scorer.
        encoding: The encoding of any text that is given as a Path.
        cache: Whether to keep scores on disk, and to use those that are there.
        key_points: Statements that the summary should make: a list, or text or a Path with
            one a line. The result's `missed` has those that it does not make.
        entailment: The model that reads for meaning: a hub model or a folder, an LLM as
            openai/MODEL or hf/MODEL, or "none". None is a small local model.
        kinds: Your own kinds of fact, as {name: example sentences} or a TOML file of the same.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """
    tracer = Tracer(method, cache, entailment=entailment, kinds=kinds, progress=progress)
    return tracer.trace(source, summary, key_points=key_points, encoding=encoding)
