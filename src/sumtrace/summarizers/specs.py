"""From a SPEC to a summarizer."""

import re
from dataclasses import dataclass
from pathlib import Path

from sumtrace.backends.language_model import open_model
from sumtrace.cache import digest
from sumtrace.errors import InputError
from sumtrace.protocols import Summarizer
from sumtrace.summarizers import extractive
from sumtrace.summarizers.function import Called, Function, import_function
from sumtrace.summarizers.prompted import Prompted
from sumtrace.summarizers.prompts import SENTENCES, resolve
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

Spec = str | Function | Summarizer

_RANKINGS: dict[str, extractive.Ranking] = {
    "lead": extractive.lead,
    "tail": extractive.tail,
    "random": extractive.at_random,
    "textrank": extractive.textrank,
}
_SPECS = (
    "lead-K, tail-K, random-K, textrank, debiased, openai/MODEL, hf/MODEL, checkpoint/PATH or "
    "python/MODULE:FUNCTION"
)


@dataclass(frozen=True)
class Built:
    summarizer: Summarizer
    identity: object = None  # all that decides a reply; None where replies are not to be stored
    concurrency: int = 1


@dataclass(frozen=True)
class Recipe:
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
            # Nothing tells when an object in memory has changed, so its replies are not stored.
            if hasattr(spec, "summarize"):
                return Built(spec, None, calls)
            if callable(spec):
                return Built(Called(spec), None, calls)
            raise InputError(f"A system is a SPEC or a function, not {type(spec).__name__}.")
        provider, _, target = spec.partition("/")
        if model := open_model(spec, generation, self.runtime):
            identity = model.identity(self.seed, self.draw), generation.prompt, generation.sentences
            return Built(Prompted(model, generation, seed), identity, model.concurrency)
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
            return Built(extractive.Extractive(_RANKINGS[named[1]], count, seed))
        raise InputError(f"There is no system {spec!r}. A system is {_SPECS}.")


def _trained(path: Path | None, sentences: int) -> Built:
    from sumtrace.summarizers.trained import load_trained

    return Built(load_trained(path, sentences))
