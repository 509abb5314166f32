"""Options for attribution, and for where models run."""

from dataclasses import dataclass

from sumtrace.errors import InputError


@dataclass(frozen=True)
class Runtime:
    """Where and how models run."""

    device: str = "auto"  # auto, cpu or cuda
    precision: str = "auto"  # auto, float32, float16 or int8
    threads: int | None = None  # None: every core that the process may use

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be 1 or more, not {self.threads}.")


@dataclass(frozen=True)
class Method:
    """How summary sentences are traced to source sentences."""

    name: str = "fast"
    selector: str | None = None  # None: the method's own
    model: str | None = None  # a hub name (NAME or NAME@REVISION) or a folder
    language: str = "en"
    runtime: Runtime = Runtime()
