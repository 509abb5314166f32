"""A few numbers for each document, kept compactly while a corpus streams by."""

from array import array
from collections import defaultdict

import numpy as np

from sumtrace.types.base import Floats, Ints


class DocumentColumns:
    """Named columns of float32 that grow by a row, and say which document each row is of."""

    def __init__(self) -> None:
        self._columns: dict[str, array[float]] = defaultdict(lambda: array("f"))
        self._shapes: dict[str, tuple[int, ...]] = {}
        self._documents = array("i")

    def add(self, document: int, **values: Floats | float) -> None:
        self._documents.append(document)
        for name, value in values.items():
            row = np.asarray(value, dtype=np.float32)
            self._shapes[name] = row.shape
            self._columns[name].frombytes(row.tobytes())

    def __len__(self) -> int:
        return len(self._documents)

    def __getitem__(self, name: str) -> Floats:
        return np.array(self._columns[name], dtype=np.float64).reshape(-1, *self._shapes[name])

    @property
    def documents(self) -> Ints:
        return np.array(self._documents, dtype=np.int64)
