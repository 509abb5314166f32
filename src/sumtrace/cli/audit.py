"""`sumtrace audit`."""

from dataclasses import replace
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import generation_options, system_option
from sumtrace.cli.key_points import (
    entailment_option,
    key_points_option,
    kinds_option,
    points_out_option,
)
from sumtrace.cli.output import progress_bar, say_json, say_page
from sumtrace.cli.quality import scoring_options
from sumtrace.cli.reading import reading_options
from sumtrace.errors import ModelError
from sumtrace.metrics.settings import Scoring
from sumtrace.types.settings import Method
from sumtrace.verbs.audit.settings import Comparison, Engine

comparison_options = options.gathered(
    "comparison",
    Comparison,
    baseline=click.option(
        "--baseline", metavar="NAME", help="Compare with this system, not with the references."
    ),
    margin=click.option("--margin", type=float, help="A smaller shift counts as none (0.02)."),
    middle_margin=click.option(
        "--middle-margin",
        type=float,
        help="The same, for the middle third's share (0.05).",
    ),
    by=click.option("--by", multiple=True, metavar="COLUMN", help="Break down by this column."),
)

engine_options = options.gathered(
    "engine",
    lambda engine_name, **others: Engine(engine_name, **others),
    engine_name=click.option(
        "--engine",
        "engine_name",
        type=click.Choice(["local", "ray"]),
        default="local",
        help="This machine's cores (the default), or Ray.",
    ),
    address=click.option("--ray-address", "address", help="Default: start Ray on this machine."),
    workers=click.option(
        "--workers", type=click.IntRange(1), help="Ray actors, each with a model."
    ),
)


@click.command()
@click.argument("corpus")
@system_option
@options.method_options
@comparison_options
@click.option(
    "--labels",
    multiple=True,
    metavar="FILE",
    callback=lambda ctx, param, files: files or None,
    help="Correct the figures with a labelled sample, such as a run's to-label.csv. Repeatable.",
)
@click.option(
    "--verify",
    metavar="SPEC",
    help="Have an LLM label a sample instead: openai/MODEL or hf/MODEL, at --judge-base-url.",
)
@click.option("--verify-documents", default=30, metavar="N", help="The size of its sample (30).")
@key_points_option
@points_out_option
@kinds_option
@entailment_option
@click.option(
    "--entailment-documents",
    default=200,
    metavar="N",
    help="How many documents it reads. They correct the rest (200).",
)
@options.limit_option
@click.option(
    "--balance",
    type=click.IntRange(1),
    metavar="N",
    help="Sample N rows for each number of sources.",
)
@options.out_option
@options.overwrite_option
@options.text_option
@options.cache_option
@options.seed_option
@options.json_option
@options.details_option
@engine_options
@reading_options
@generation_options
@click.option("--quality", is_flag=True, help="Also score the summaries; see --metric.")
@scoring_options
def command(as_json: bool, details: bool, quality: bool, scoring: Scoring, **settings: Any) -> None:
    """Find the errors, omissions and position bias of the summaries in CORPUS and of each --system.

    CORPUS is a JSON Lines, JSON, CSV, TSV or Parquet file, a folder of documents, or hf/NAME.
    A saved audit's folder is audited again, with today's method.
    """
    from sumtrace.verbs.audit.run import audit

    judging = scoring.judge_generation(replace(settings["generation"], max_words=None))
    settings["method"] = replace(settings["method"], generation=judging)
    settings["verify"] = settings["verify"] and Method(settings["verify"], generation=judging)
    # Naming a metric asks for the scores, but a judge's server may be there for another judge.
    named = replace(scoring, judge_base_url=None, judge_api_key_env=None) != Scoring()
    wanted = scoring if quality or named else False
    with progress_bar() as progress:
        result = audit(quality=wanted, progress=progress, **settings)
    if as_json:
        say_json(result)
    else:
        say_page(result, details or bool(settings["comparison"].by), settings["out"])
    if result.failed:
        raise ModelError(f"{' and '.join(result.failed)} failed on every document.")
