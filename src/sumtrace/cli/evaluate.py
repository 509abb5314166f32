"""`sumtrace evaluate`."""

from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import system_option
from sumtrace.cli.output import progress_bar, say_json, say_page
from sumtrace.cli.reading import reading_options
from sumtrace.cli.train import selection_option
from sumtrace.verbs.train.settings import Trial

_trial_options = options.gathered(
    "trial",
    Trial,
    sentences=click.option(
        "--sentences",
        type=click.IntRange(1),
        multiple=True,
        help="Once, or once for each corpus. Default: 1 where references have one, and else 3.",
    ),
    selection=selection_option,
    references=click.option(
        "--references",
        type=click.IntRange(1),
        default=Trial.references,
        show_default=True,
        help="In each draw from --adapt-to.",
    ),
    draws=click.option("--draws", type=click.IntRange(1), default=Trial.draws, show_default=True),
    probe=click.option(
        "--no-probe", "probe", flag_value=False, default=True, help="Train no position probe."
    ),
    language=options.language_option,
    seed=options.seed_option,
)


@click.command()
@click.argument("corpora", nargs=-1, required=True)
@system_option
@click.option(
    "--adapt-to",
    multiple=True,
    metavar="CORPUS",
    help="Also score each checkpoint with a prior fitted to these references. Once, or once for "
    "each corpus.",
)
@_trial_options
@reading_options
@options.runtime_options
@options.limit_option
@options.cache_option
@options.out_option
@options.overwrite_option
@options.json_option
@options.details_option
def command(
    systems: Any, adapt_to: tuple[str, ...], as_json: bool, details: bool, **others: Any
) -> None:
    """Compare summarizers with Lead and the oracle on each of CORPORA, as Xing et al. do.

    Stored summaries are scored too. With no --system, `debiased` is run.
    """
    from sumtrace.verbs.train.evaluate import evaluate

    with progress_bar() as progress:
        evaluation = evaluate(
            systems=systems or "debiased", adapt_to=adapt_to or None, progress=progress, **others
        )
    if as_json:
        say_json(evaluation)
    else:
        say_page(evaluation, details, others["out"])
