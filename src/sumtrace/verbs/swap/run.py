"""The `swap` verb: the same content in another order."""

import logging
import os
from itertools import islice
from pathlib import Path

from sumtrace.attribution.attributor import Attributor
from sumtrace.errors import InputError, ModelError
from sumtrace.files.corpus import Corpus
from sumtrace.files.records import Table
from sumtrace.protocols import Progress
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.registry import Systems, load_systems
from sumtrace.summarizers.rows import batch_size, open_corpus
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.verbs.swap.effects import order_effects
from sumtrace.verbs.swap.exchange import StoredReplies, write_inputs
from sumtrace.verbs.swap.groups import Groups
from sumtrace.verbs.swap.result import Export, Swap
from sumtrace.verbs.swap.settings import Design
from sumtrace.verbs.swap.trials import Trials

_INPUTS_IN_A_BATCH = 64
log = logging.getLogger(__name__)


def swap(
    corpus: Corpus,
    systems: Systems = (),
    *,
    method: Method | str = "fast",
    design: Design = Design(),
    generation: Generation = Generation(),
    reading: Reading = Reading(),
    replies: Table | None = None,
    limit: int | None = None,
    seed: int = 0,
    out: Out = None,
    overwrite: bool = False,
    cache: bool = True,
    keep_text: bool = True,
    progress: Progress | None = None,
) -> Swap:
    """Give each system the same texts in several orders, and measure what the order changes.

    `replies` holds another system's answers to the inputs that `export_swap` wrote. `limit`
    counts rows of the corpus, so 40 make 20 pairs.
    """
    attributor = Attributor(method, cache)
    runtime, language = attributor.method.runtime, attributor.method.language
    loaded = load_systems(
        systems, generation, seed=seed, runtime=runtime, cache=cache, keep_text=keep_text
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
    groups = Groups(documents, design, language, seed)
    trials = Trials(loaded, stored, attributor, progress, total and groups.most_inputs(total))
    size = max(1, batch_size(loaded, _INPUTS_IN_A_BATCH) // design.slots)
    with saving(out, overwrite) as saver:
        stream = iter(groups)
        while batch := list(islice(stream, size)):
            trials.add(batch)
        warnings = groups.warnings + (stored.unused() if stored else [])
        usable = {name: own for name, own in trials.by_system.items() if own}
        for name in trials.by_system:
            if name not in usable:
                reason = next(skip.reason for skip in trials.skipped if skip.system == name)
                warnings.append(
                    f"{name} has no group with a usable summary in each order: {reason}"
                )
        if not usable:
            raise (ModelError if loaded else InputError)(warnings[-1])
        for warning in warnings:
            log.warning("%s", warning)
        usage = {name: tally.result() for name, tally in trials.usage.items()}
        result = Swap(
            signature=attributor.signature(seed),
            corpus=groups.corpus,
            design=design,
            documents=groups.documents,
            groups=groups.count,
            systems=order_effects(usable, usage, design, seed),
            skipped=(*groups.skipped, *trials.skipped),
            warnings=(*attributor.warnings, *warnings),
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
    language: str = "en",
    limit: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Export:
    """Write the inputs that `swap` would send, as JSON Lines of `id`, `document` and `prompt`."""
    target = Path(path).expanduser()
    if target.suffix != ".jsonl":
        raise InputError(f"{path}: the inputs are JSON Lines, so end the name in .jsonl.")
    if os.path.lexists(target) and not overwrite:
        raise InputError(f"{path}: it already exists. Choose another name, or pass --overwrite.")
    groups = Groups(open_corpus(corpus, reading, limit)[0], design, language, seed)
    inputs = write_inputs(groups, target, generation)
    for warning in groups.warnings:
        log.warning("%s", warning)
    return Export(path=str(path), inputs=inputs, groups=groups.count, skipped=tuple(groups.skipped))
