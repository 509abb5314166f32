"""`sumtrace quality`, and the flags that `audit --quality` shares with it."""

from dataclasses import replace
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import generation_options, system_option
from sumtrace.cli.output import progress_bar, say_json, say_page
from sumtrace.cli.reading import reading_options
from sumtrace.metrics.registry import METRICS
from sumtrace.metrics.settings import Scoring


def _scoring(metrics: tuple[str, ...], **others: Any) -> Scoring:
    """Naming a metric's model asks for the metric."""
    scoring = Scoring(metrics or Scoring.metrics, **others)
    implied = {
        "bertscore": scoring.bertscore_layer or scoring.bertscore_model != Scoring.bertscore_model,
        "geval": scoring.judge,
    }
    return replace(scoring, metrics=(*scoring.metrics, *filter(implied.get, implied)))


scoring_options = options.gathered(
    "scoring",
    _scoring,
    metrics=click.option(
        "--metric",
        "metrics",
        multiple=True,
        type=click.Choice(list(METRICS)),
        help="Repeatable. Default: rouge.",
    ),
    bertscore_model=click.option(
        "--bertscore-model",
        default=Scoring.bertscore_model,
        show_default=True,
        help="A hub name or a folder.",
    ),
    bertscore_layer=click.option(
        "--bertscore-layer", type=int, help="Default: 17 for roberta-large, else the last."
    ),
    judge=click.option("--judge", metavar="SPEC", help="G-Eval's model: openai/MODEL or hf/MODEL."),
    judge_base_url=click.option("--judge-base-url", metavar="URL", help="Default: --base-url."),
    judge_api_key_env=click.option(
        "--judge-api-key-env", metavar="NAME", help="Default: --api-key-env."
    ),
    judge_samples=click.option(
        "--judge-samples",
        type=int,
        default=Scoring.judge_samples,
        help="Replies to average, where the judge gives no logprobs (5).",
    ),
)


@click.command()
@click.argument("corpus")
@system_option
@click.option("--baseline", metavar="NAME", help="Compare with this system, not every pair.")
@scoring_options
@generation_options
@reading_options
@options.detected_language_option
@options.runtime_options
@options.limit_option
@options.seed_option
@options.cache_option
@options.text_option
@options.out_option
@options.overwrite_option
@options.details_option
@options.json_option
def command(
    scoring: Scoring, baseline: str | None, details: bool, as_json: bool, **settings: Any
) -> None:
    """Score the summaries stored in CORPUS, and those of each --system."""
    from sumtrace.verbs.quality.run import quality

    with progress_bar() as progress:
        result = quality(scoring=replace(scoring, baseline=baseline), progress=progress, **settings)
    if as_json:
        say_json(result)
    else:
        say_page(result, details, settings["out"])
