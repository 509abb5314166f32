"""The `swap` verb: the same content in another order."""

import logging
import os
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.custom import as_method
from sumtrace.attribution.judge import on_server_of
from sumtrace.errors import InputError, ModelError
from sumtrace.protocols import PairScorer, Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.reading.tables.records import Tabular
from sumtrace.reporting.advice import beside_balanced
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.flags import as_flags, changed_flags, invocation
from sumtrace.summarizers.registry import Systems, load_systems
from sumtrace.summarizers.rows import batch_size, open_corpus
from sumtrace.text.languages import with_language
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import AUTO, Method
from sumtrace.verbs.swap.advice import with_systems
from sumtrace.verbs.swap.effects import order_effects
from sumtrace.verbs.swap.exchange import StoredReplies, write_inputs
from sumtrace.verbs.swap.experiment import Experiment
from sumtrace.verbs.swap.groups import Groups
from sumtrace.verbs.swap.result import Export, Swap
from sumtrace.verbs.swap.settings import Design

_INPUTS_IN_A_BATCH = 64
log = logging.getLogger(__name__)


def swap(
    corpus: Corpus,
    systems: Systems = (),
    *,
    method: Method | str | PairScorer = "fast",
    design: Design = Design(),
    generation: Generation = Generation(),
    reading: Reading = Reading(),
    replies: Tabular | None = None,
    limit: int | None = None,
    seed: int = 0,
    out: Out = None,
    overwrite: bool = False,
    cache: bool = True,
    keep_text: bool = True,
    progress: Progress | None = None,
) -> Swap:
    """Give each system the same texts in several orders, and measure what the order changes.

    Args:
        corpus: A file, a folder, a table or rows, as for `audit`. It needs no references.
        systems: SPECs, `System`s, functions or `Summarizer`s: one, a list, or a dict by name.
        method: How summaries are traced: a name, a `Method` or a `PairScorer`.
        design: What is reordered, in how many slots, and what counts as no effect.
        generation: The prompt, the server and other settings that the systems share.
        reading: The corpus's columns and encoding.
        replies: Another system's answers to the inputs that `export_swap` wrote.
        limit: Use only the first so many rows. Two rows make one pair.
        seed: Seeds the pairing and every other draw.
        out: A folder for the saved run, with each summary in each order, and its report.
        overwrite: Replace a run that is already in `out`.
        cache: Whether to read and store replies and scores on disk.
        keep_text: If False, no text reaches the result or the cache.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """
    method = on_server_of(generation, as_method(method))
    loaded = load_systems(
        systems, generation, seed=seed, runtime=method.runtime, cache=cache, keep_text=keep_text
    )
    stored = None if replies is None else StoredReplies(replies, reading.encoding)
    if not loaded and not stored:
        raise InputError(
            "swap has to run a system, since stored summaries saw only one order. Give --system, "
            "or --export the inputs and read their summaries back with --replies."
        )
    if stored and (both := loaded.keys() & stored.systems):
        raise InputError(f"{min(both)} is both a system to run and in the replies. Rename one.")
    documents, total = open_corpus(corpus, reading, limit)
    language, documents = with_language(method.language, documents)
    attributor = Attributor(replace(method, language=language), cache)
    groups = Groups(documents, design, language, seed)
    experiment = Experiment(
        loaded, stored, attributor, progress, total and groups.most_inputs(total), keep_text
    )
    size = max(1, batch_size(loaded, _INPUTS_IN_A_BATCH) // design.slots)
    with saving(out, overwrite, keep_text) as saver:
        stream = iter(groups)
        while batch := list(islice(stream, size)):
            saver.add(experiment.add(batch))
        warnings = groups.warnings + (stored.unused() if stored else [])
        usable = {name: own for name, own in experiment.outcomes.items() if own}
        for name in experiment.outcomes:
            if name not in usable:
                reason = next(skip.reason for skip in experiment.skipped if skip.system == name)
                warnings.append(
                    f"{name} has no group with a usable summary in each order: {reason}"
                )
        if not usable:
            raise (ModelError if loaded else InputError)(warnings[-1])
        for warning in warnings:
            log.warning("%s", warning)
        usage = {name: tally.result() for name, tally in experiment.usage.items()}
        found = order_effects(usable, usage, design, seed, groups.count)
        flags = changed_flags(design, pieces=None) | as_flags(
            sources=design.pieces == "sources", sections=design.pieces == "sections", limit=limit
        )
        called = invocation(corpus, out, reading, method, generation, seed, keep_text, flags)
        for name, each in found.items():
            if each.verdict != "equivalent":
                command = beside_balanced(name, each.usage, partial(with_systems, called))
                found[name] = each.model_copy(update={"balanced_command": command or None})
        result = Swap(
            **dict(called),
            signature=attributor.signature(seed),
            corpus=groups.corpus,
            design=design,
            documents=groups.documents,
            groups=groups.count,
            systems=found,
            skipped=(*groups.skipped, *experiment.skipped),
            warnings=(*experiment.warnings, *warnings),
            failed=tuple(name for name in loaded if name not in usable),
        )
        saver.finish(result)
    return result


def export_swap(
    corpus: Corpus,
    path: str | os.PathLike[str],
    *,
    design: Design = Design(),
    generation: Generation = Generation(),
    reading: Reading = Reading(),
    language: str = AUTO,
    limit: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Export:
    """Write the inputs that `swap` would send, as JSON Lines of `id`, `document` and `prompt`.

    Args:
        corpus: As for `swap`.
        path: The .jsonl file to write.
        design: What is reordered, and in how many slots.
        generation: The prompt that each row's `prompt` is made from. If it has a system prompt, the
            rows get a `system_prompt` too.
        reading: The corpus's columns and encoding.
        language: The texts' language, such as "de". "auto" detects it.
        limit: Use the first so many rows.
        seed: Seeds the pairing.
        overwrite: Replace a file that is already at `path`.
    """
    target = Path(path).expanduser()
    if target.suffix != ".jsonl":
        raise InputError(f"{path}: the inputs are JSON Lines, so end the name in .jsonl.")
    if os.path.lexists(target) and not overwrite:
        raise InputError(f"{path}: it already exists. Choose another name, or pass --overwrite.")
    language, documents = with_language(language, open_corpus(corpus, reading, limit)[0])
    groups = Groups(documents, design, language, seed)
    inputs = write_inputs(groups, target, generation)
    for warning in groups.warnings:
        log.warning("%s", warning)
    return Export(path=str(path), inputs=inputs, groups=groups.count, skipped=tuple(groups.skipped))
