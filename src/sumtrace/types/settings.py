"""Options for attribution, and for where models run."""

from dataclasses import dataclass, field

from sumtrace.errors import InputError
from sumtrace.types.generation import Generation

AUTO = "auto"  # a language that is to be detected


@dataclass(frozen=True)
class Runtime:
    """Where and how models run.

    Attributes:
        device: auto, cpu or cuda.
        precision: auto, float32, float16 or int8.
        threads: how many cores to use. None is every core that the process may use.
    """

    device: str = "auto"
    precision: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be 1 or more, not {self.threads}.")


@dataclass(frozen=True)
class Method:
    """How summary sentences are traced to source sentences.

    Attributes:
        name: fast, accurate, paper, bigram, bertscore, or an LLM as openai/MODEL or hf/MODEL.
        selector: how scores become sources: threshold, elbow, p75, p80 or otsu. None is the
            method's own.
        model: a hub name (NAME or NAME@REVISION) or a folder, in place of the method's own.
        language: the texts' language, as a code such as de. auto detects it from the sources.
        runtime: where and how its models run.
        support: below this probability a sentence has no source. None is the fitted threshold.
        generation: how an LLM is reached, where `name` is openai/MODEL or hf/MODEL.
    """

    name: str = "fast"
    selector: str | None = None
    model: str | None = None
    language: str = AUTO
    runtime: Runtime = Runtime()
    support: float | None = None
    generation: Generation = field(default=Generation(), hash=False)

    def __post_init__(self) -> None:
        if self.support is not None and not 0 <= self.support <= 1:
            raise InputError(f"support must be a probability from 0 to 1, not {self.support}.")
