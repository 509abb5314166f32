"""Kinds of the user's own, each known by a few example sentences."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from sumtrace.backends.encoder import Encoder
from sumtrace.backends.static import ENGLISH, MULTILINGUAL, unit
from sumtrace.errors import InputError
from sumtrace.reading.decoding import read_up_to
from sumtrace.text.limits import refuse_over
from sumtrace.types.base import Floats
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Runtime

Kinds = Mapping[str, Sequence[str]] | str | os.PathLike[str]

_MOST_KINDS, _MOST_EXAMPLES = 20, 100
_LONGEST_FILE = 1_000_000
_ALIKE = 0.42  # the mean of a sentence's cosines with the nearest example and with their centre
_SHAPE = 'Give each kind a list of example sentences: complaint = ["This is the third time."].'


def read_kinds(given: Kinds | None) -> dict[str, tuple[str, ...]]:
    """Read a mapping of names to examples, or a TOML file of the same."""
    where = "kinds"
    if isinstance(given, str | os.PathLike):
        where = str(given)
        text = read_up_to(_LONGEST_FILE, Path(given).expanduser(), UTF8)
        refuse_over(_LONGEST_FILE, len(text), where)
        try:
            given = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{where}: it is not valid TOML: {error}. {_SHAPE}") from None
        if not given:
            raise InputError(f"{where}: it names no kind. {_SHAPE}")
    if not isinstance(given, Mapping | None):
        raise InputError(f"kinds must be a mapping or the path of a TOML file. {_SHAPE}")
    for name, examples in (given or {}).items():
        is_list = isinstance(examples, list | tuple) and 0 < len(examples) <= _MOST_EXAMPLES
        if not is_list or not all(isinstance(each, str) and each.strip() for each in examples):
            raise InputError(f"{where}: {name} needs 1 to {_MOST_EXAMPLES} sentences. {_SHAPE}")
    if len(given or {}) > _MOST_KINDS:
        raise InputError(f"{where}: it has more than the limit of {_MOST_KINDS} kinds.")
    return {str(name): tuple(examples) for name, examples in (given or {}).items()}


class OwnKinds:
    """Finds sentences that are like a kind's examples, by the whole encoder."""

    def __init__(self, kinds: Mapping[str, Sequence[str]], language: str, runtime: Runtime) -> None:
        self._kinds, self._language, self._runtime = kinds, language, runtime

    def find(self, sentences: Sequence[str]) -> list[list[str]]:
        """Return each sentence's kinds."""
        found: list[list[str]] = [[] for _ in sentences]
        if not self._kinds or not sentences:
            return found
        vectors = self._pooled(sentences)
        for name, examples in self._examples.items():
            centre = unit(examples.mean(axis=0, keepdims=True))[0]
            likeness = ((vectors @ examples.T).max(axis=1) + vectors @ centre) / 2
            for at in np.flatnonzero(likeness >= _ALIKE):
                found[at].append(name)
        return found

    def _pooled(self, sentences: Sequence[str]) -> Floats:
        return unit(np.array([e.vectors.mean(axis=0) for e in self._encoder.encode(sentences)]))

    @cached_property
    def _examples(self) -> dict[str, Floats]:
        return {name: self._pooled(examples) for name, examples in self._kinds.items()}

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(ENGLISH if self._language == "en" else MULTILINGUAL, None, self._runtime)
