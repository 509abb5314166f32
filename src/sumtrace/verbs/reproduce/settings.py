"""What a reproduction is asked to do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.metrics.settings import Scoring
from sumtrace.protocols import Progress
from sumtrace.summarizers.registry import Systems
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.verbs.train.examples import Corpora
from sumtrace.verbs.train.settings import Training


@dataclass(frozen=True)
class ReproductionRequest:
    """The arguments of `reproduce`, as each paper's run takes them."""

    corpora: Mapping[str, Corpora | None]
    systems: Systems
    out: Path
    method: Method
    training: Training
    seeds: int
    generation: Generation
    quality: Scoring
    reading: Reading
    limit: int | None
    seed: int
    cache: bool
    keep_text: bool
    progress: Progress

    def __post_init__(self) -> None:
        if self.seeds < 1:
            raise InputError(f"seeds must be 1 or more, not {self.seeds}.")
        for name in self.corpora:
            if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):  # it names a folder
                raise InputError(
                    f"{name!r} cannot name a corpus. Write NAME=PATH, with a NAME of small "
                    "letters, digits, - and _, as in cnndm=news.jsonl."
                )
