"""Options for an audit."""

from dataclasses import dataclass

from sumtrace.errors import InputError


@dataclass(frozen=True)
class Engine:
    """Where an audit's summarizing and attribution run.

    Attributes:
        name: local or ray.
        address: the address of a Ray cluster. None starts one on this machine.
        workers: how many Ray actors. None is one for each usable GPU, or else for each core.
    """

    name: str = "local"
    address: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.name not in ("local", "ray"):
            raise InputError(f"No engine is named {self.name!r}. Choose local or ray.")
        if self.name == "local" and (self.address or self.workers):
            raise InputError("--ray-address and --workers need --engine ray.")


class Default(float):
    """A value that nobody gave, which therefore yields to a saved run's."""


@dataclass(frozen=True)
class Comparison:
    """What each system is compared with, and what counts as the same.

    Attributes:
        baseline: the name of the system that shifts are measured against. None means the references
            or, if there are none, a summary that draws evenly on its source.
        margin: a shift in position that is smaller than this counts as no shift.
        middle_margin: a change in the middle third's share that is smaller than this counts as
            none.
        by: columns to break the figures down by.
    """

    baseline: str | None = None
    margin: float = Default(0.02)
    middle_margin: float = Default(0.05)
    by: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("margin", "middle_margin"):
            if not 0 < getattr(self, name) < 1:
                raise InputError(f"{name} must lie between 0 and 1, not {getattr(self, name)}.")
        if isinstance(self.by, str):
            object.__setattr__(self, "by", (self.by,))
