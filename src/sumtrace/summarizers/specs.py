"""From a SPEC to a summarizer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sumtrace.backends.language_model import open_model
from sumtrace.errors import InputError
from sumtrace.protocols import Summarizer
from sumtrace.store.cache import digest
from sumtrace.summarizers import extractive
from sumtrace.summarizers.function import Called, Function, can_summarize, import_function
from sumtrace.summarizers.prompted import Prompted
from sumtrace.summarizers.prompts import SENTENCES, has_presets_limit, resolve
from sumtrace.types.generation import SPECS, Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Source

Spec = str | Function | Summarizer

_RANKINGS: dict[str, extractive.Ranking] = {
    "lead": extractive.lead,
    "tail": extractive.tail,
    "random": extractive.at_random,
    "textrank": extractive.textrank,
}


@dataclass(frozen=True)
class Built:
    """A summarizer, and what a runner has to know of it."""

    summarizer: Summarizer
    identity: object = None  # all that decides a reply; None where replies are not to be stored
    concurrency: int = 1
    fits: Callable[[Source], bool] = lambda source: True  # its window, as far as that is known
    sentences: int | None = None  # how many it extracts


@dataclass(frozen=True)
class Blueprint:
    """All that another process needs to build the same summarizer."""

    spec: Spec
    generation: Generation
    seed: int
    runtime: Runtime
    draw: int = 0  # another number asks again where the system leaves anything to chance

    def build(self) -> Built:
        spec, generation = self.spec, resolve(self.generation)
        seed = int.from_bytes(digest(self.seed, self.draw)[:4])
        calls = generation.concurrency or 1
        if not isinstance(spec, str):
            if not can_summarize(spec):
                raise InputError(f"A system is a SPEC or a function, not {type(spec).__name__}.")
            # Nothing tells when an object in memory has changed, so its replies are not stored.
            return Built(Called(spec), None, calls)
        provider, _, target = spec.partition("/")
        if model := open_model(spec, generation, self.runtime):
            identity = model.identity(self.seed, self.draw), generation.prompt, generation.sentences
            prompted = Prompted(model, generation, seed, has_presets_limit(self.generation))
            return Built(prompted, identity, model.concurrency, prompted.fits)
        if provider == "python":
            function, version = import_function(target)
            return Built(Called(function), version and (spec, version, self.draw), calls)
        if provider == "checkpoint" and target:
            return _trained(Path(target).expanduser(), generation.sentences or SENTENCES)
        named = re.fullmatch(r"([a-z]+)(?:-([1-9][0-9]{0,5}))?", spec)
        if named and named[1] in (*_RANKINGS, "debiased"):
            count = int(named[2] or generation.sentences or SENTENCES)
            if named[1] == "debiased":
                return _trained(None, count)
            return Built(extractive.Extractive(_RANKINGS[named[1]], count, seed), sentences=count)
        raise InputError(f"There is no system {spec!r}. A system is {SPECS}.")


def _trained(path: Path | None, sentences: int) -> Built:
    from sumtrace.summarizers.trained import load_trained

    return Built(load_trained(path, sentences), sentences=sentences)
