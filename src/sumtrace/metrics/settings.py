"""Options for scoring summaries."""

from dataclasses import dataclass, replace

from sumtrace.errors import InputError
from sumtrace.protocols import QualityMetric
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime


@dataclass(frozen=True)
class Scoring:
    """Which metrics to compute, and with which models.

    Attributes:
        metrics: any of rouge, bertscore and geval, and `QualityMetric` objects of your own.
        baseline: the system to compare the others with. None compares every pair.
        bertscore_model: a hub name or a folder.
        bertscore_layer: None is 17 for roberta-large, and otherwise the last.
        judge: G-Eval's model, as openai/MODEL or hf/MODEL.
        judge_base_url: the judge's server. None is the summarizers'.
        judge_api_key_env: the variable that holds the judge's key. None is the summarizers' key
            on their server, and no key on any other.
        judge_samples: how many replies to average, from a judge that gives no logprobs.
    """

    metrics: tuple[str | QualityMetric, ...] = ("rouge",)
    baseline: str | None = None
    bertscore_model: str = "FacebookAI/roberta-large"
    bertscore_layer: int | None = None
    judge: str | None = None
    judge_base_url: str | None = None
    judge_api_key_env: str | None = None
    judge_samples: int = 5

    def __post_init__(self) -> None:
        for name in ("judge_samples", "bertscore_layer"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}.")

    def judge_generation(self, generation: Generation) -> Generation:
        """Return the summarizers' `generation`, with the judge's own server and key if given."""
        server = self.judge_base_url or generation.base_url
        own = replace(generation, base_url=server, api_key_env=self.judge_api_key_env)
        return own.keyed_beside(generation)


@dataclass(frozen=True)
class Setup:
    """What a metric is built from."""

    scoring: Scoring = Scoring()
    generation: Generation = Generation()
    language: str = "en"
    runtime: Runtime = Runtime()
    cache: bool = True
