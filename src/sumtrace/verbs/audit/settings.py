"""Options for an audit."""

from dataclasses import dataclass

from sumtrace.errors import InputError


@dataclass(frozen=True)
class Engine:
    """Where an audit's summarizing and attribution run."""

    name: str = "local"  # local or ray
    address: str | None = None  # of a Ray cluster; None starts one on this machine
    workers: int | None = None  # None: one for each GPU, or else for each core

    def __post_init__(self) -> None:
        if self.name not in ("local", "ray"):
            raise InputError(f"No engine is named {self.name!r}. Choose local or ray.")
        if self.name == "local" and (self.address or self.workers):
            raise InputError("--ray-address and --workers need --engine ray.")


@dataclass(frozen=True)
class Comparison:
    """What each system is compared with, and what counts as the same."""

    baseline: str | None = None  # None: the references, or even coverage without them
    margin: float = 0.02
    middle_margin: float = 0.05
    correct: bool = True  # undo the drift toward the middle that attribution errors cause
    by: tuple[str, ...] = ()  # columns to break the figures down by

    def __post_init__(self) -> None:
        for name in ("margin", "middle_margin"):
            if not 0 < getattr(self, name) < 1:
                raise InputError(f"{name} must lie between 0 and 1, not {getattr(self, name)}.")
        if isinstance(self.by, str):
            object.__setattr__(self, "by", (self.by,))
