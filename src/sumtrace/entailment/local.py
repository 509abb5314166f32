"""An entailment model with two or three labels, run on this machine."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sumtrace.backends.cross_encoder import PairReader
from sumtrace.backends.devices import resolve_runtime
from sumtrace.backends.hub import locate
from sumtrace.errors import ModelError
from sumtrace.types.base import Floats
from sumtrace.types.settings import Runtime

_ENTAILED = ("entail", "support", "consistent")  # how the names of labels begin
_CONTRADICTED = ("contradict", "refute")
# Of two labels with no names, the second is "supported", as in MiniCheck.
_UNNAMED: tuple[list[str], ...] = ([], ["0", "1"], ["label_0", "label_1"])


class LocalEntailer:
    def __init__(self, spec: str, runtime: Runtime) -> None:
        self._model = locate(spec)
        self._runtime = resolve_runtime(runtime, self._model)
        self.name = f"{self._model.name}@{self._model.revision[:12]}/{self._runtime.precision}"
        self.identity: object = self._model.revision, self._runtime.precision
        self._turn = threading.Lock()  # the model has threads of its own

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        with self._turn:
            reader, entailed, contradicted = self._loaded
            logits, owners = reader.read(pairs)
        if logits.shape[1] != max(len(reader.labels), 2):
            raise self._unsuited(reader)
        shares = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
        both = np.column_stack([shares[:, entailed], shares[:, contradicted].sum(axis=1)])
        found = np.zeros((len(pairs), 2))
        order = both[:, 0].argsort(kind="stable")
        found[owners[order]] = both[order]  # a long pair keeps the window that best entails it
        return found

    @cached_property
    def _loaded(self) -> tuple[PairReader, int, list[int]]:
        reader = PairReader(self._model, self._runtime)
        entailed, contradicted = (
            [at for at, label in enumerate(reader.labels) if label.startswith(names)]
            for names in (_ENTAILED, _CONTRADICTED)
        )
        entailed = [1] if reader.labels in _UNNAMED else entailed
        if len(entailed) != 1 or len(reader.labels) not in (0, 2, 3):
            raise self._unsuited(reader)
        return reader, entailed[0], contradicted

    def _unsuited(self, reader: PairReader) -> ModelError:
        return ModelError(
            f"{self._model.name} is no entailment model: it needs two labels, or three of which "
            f"one is named entailment, and it has {', '.join(reader.labels[:5]) or 'none'}."
        )
