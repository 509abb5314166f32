"""Options for scoring summaries."""

from dataclasses import dataclass

from sumtrace.errors import InputError


@dataclass(frozen=True)
class Scoring:
    """Which metrics to compute, and with which models."""

    metrics: tuple[str, ...] = ("rouge",)  # rouge, bertscore or geval
    baseline: str | None = None  # compare the others with this system; None: every pair
    bertscore_model: str = "FacebookAI/roberta-large"
    bertscore_layer: int | None = None  # None: 17 for the default model, else the last
    judge: str | None = None  # openai/MODEL or hf/MODEL
    judge_base_url: str | None = None  # None: the summarizers' server
    judge_api_key_env: str | None = None  # None: the summarizers' variable
    judge_samples: int = 5  # replies to average, from a judge that gives no logprobs

    def __post_init__(self) -> None:
        for name in ("judge_samples", "bertscore_layer"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}.")
