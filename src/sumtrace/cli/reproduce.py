"""`sumtrace reproduce`."""

from dataclasses import replace
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import generation_options, system_option
from sumtrace.cli.output import progress_bar, say_json, say_page
from sumtrace.cli.quality import scoring_options
from sumtrace.cli.reading import reading_options
from sumtrace.errors import ModelError
from sumtrace.metrics.settings import Scoring
from sumtrace.types.settings import Method, Runtime
from sumtrace.verbs.train.settings import ALL_BETAS, Training

_WHOLE_SEARCH = Training(betas=ALL_BETAS)
_SEEDS = 3


def _training(size: str | None, betas: tuple[float, ...], **others: Any) -> Training:
    given = {"preset": size, "betas": betas or None, **others}
    return replace(_WHOLE_SEARCH, **{k: value for k, value in given.items() if value is not None})


_training_options = options.gathered(
    "training",
    _training,
    size=click.option(
        "--preset", "size", metavar="NAME", help="xing: small (default), narrow or paper."
    ),
    vectors=click.option("--vectors", metavar="SPEC", help="xing: minilm, or a GloVe file."),
    epochs=click.option("--epochs", type=click.IntRange(1), help="xing: of pretraining (10)."),
    rounds=click.option("--rounds", type=click.IntRange(1), help="xing: of debiasing (10)."),
    betas=click.option(
        "--beta",
        "betas",
        type=click.FloatRange(0, 1),
        multiple=True,
        help="xing: a beta to try. Repeatable. Default: 0, 0.1, ... 1.",
    ),
)


def _corpora(given: tuple[str, ...]) -> dict[str, list[str] | None]:
    """Group the paths by name. A name alone has none, and is fetched."""
    paths: dict[str, list[str]] = {}
    for each in given:
        name, equals, path = each.partition("=")
        if equals and not path:
            raise click.UsageError(f"--corpus {each}: write NAME=PATH, or NAME alone to fetch it.")
        paths.setdefault(name, []).extend([path] * bool(equals))
    return {name: own or None for name, own in paths.items()}


@click.command()
@click.argument("paper", type=click.Choice(["rahimi", "xing"]))
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME=PATH",
    help="Repeatable. NAME alone fetches the public one. Default: all of the paper's.",
)
@system_option
@click.option("--method", metavar="NAME", help="Default: paper for rahimi, bigram for xing.")
@click.option("--limit", type=click.IntRange(1), help="Draw so many documents of each corpus.")
@options.out_option
@click.option("--dry-run", is_flag=True, help="Only say how long it would take.")
@options.overwrite_option
@options.text_option
@options.cache_option
@options.seed_option
@options.json_option
@options.details_option
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=_SEEDS,
    help="xing: models of basic, shuffling and adversarial (3).",
)
@_training_options
@options.language_option
@options.runtime_options
@reading_options
@generation_options
@scoring_options
def command(
    corpora: tuple[str, ...],
    method: str | None,
    language: str,
    runtime: Runtime,
    training: Training,
    scoring: Scoring,
    as_json: bool,
    details: bool,
    **others: Any,
) -> None:
    """Make a paper's tables and figures, and say whether each of its claims held.

    It first says how long it will take. The same command resumes a run that was stopped.

    rahimi audits each --system and all stored summaries. Its corpora are cnndm, xsum, samsum,
    arxiv, govreport and multinews, and the labelled sourcesum_xsum_reference and
    sourcesum_cnn_reference.

    xing trains every strategy, searches beta and evaluates. Its corpora are train (repeatable),
    validation, cnndm and xsum.
    """
    from sumtrace.verbs.reproduce.run import PAPERS, reproduce

    paper = others["paper"]
    if paper == "rahimi" and (training, others["seeds"]) != (_WHOLE_SEARCH, _SEEDS):
        raise click.UsageError("rahimi trains nothing. Leave out the flags that are for xing.")
    if paper == "xing" and scoring != Scoring():
        raise click.UsageError("xing scores by ROUGE alone. Leave out the flags of other metrics.")
    with progress_bar() as progress:
        result = reproduce(
            corpora=_corpora(corpora),
            method=Method(method or PAPERS[paper].method, language=language, runtime=runtime),
            training=replace(training, language=language),
            quality=scoring,
            progress=progress,
            **others,
        )
    if as_json:
        say_json(result)
    else:
        say_page(result, details, None if others["dry_run"] else others["out"])
    audits = [own.audit for own in result.rahimi.corpora.values()] if result.rahimi else []
    if failed := sorted({name for audit in audits for name in audit.failed}):
        raise ModelError(f"{' and '.join(failed)} failed on every document of a corpus.")
