"""The table of quality metrics. A new one is a file, and a line here."""

from collections.abc import Callable
from pkgutil import resolve_name

from sumtrace.errors import InputError
from sumtrace.metrics.settings import Setup
from sumtrace.protocols import QualityMetric

# Each takes a `Setup`. It is named, so that its libraries load only on use.
METRICS = {
    "rouge": "sumtrace.metrics.rouge:rouge",
    "bertscore": "sumtrace.metrics.bertscore:BertScore",
    "geval": "sumtrace.metrics.geval:GEval",
}


def load_metrics(setup: Setup) -> dict[str, QualityMetric]:
    """Build the metrics that `setup` asks for. A user's own is named after its class."""
    given = setup.scoring.metrics
    asked = list(given) if isinstance(given, tuple | list) else [given]
    names = {each for each in asked if isinstance(each, str)}
    own = [each for each in asked if not isinstance(each, str)]
    usable = all(hasattr(each, "score") and not isinstance(each, type) for each in own)
    if not asked or not usable or not names <= METRICS.keys():
        raise InputError(
            f"metrics must be among {', '.join(METRICS)}, or objects with a `score` method, "
            f"not {given}."
        )
    metrics = {}
    for name in (name for name in METRICS if name in names):
        build: Callable[[Setup], QualityMetric] = resolve_name(METRICS[name])
        metrics[name] = build(setup)
    for metric in own:
        name = type(metric).__name__
        metrics[f"{name} {len(metrics) + 1}" if name in metrics else name] = metric
    return metrics
