"""`sumtrace check`."""

from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.output import say_json, say_page
from sumtrace.verbs.check.settings import Limits


def _limit(flag: str, words: str) -> options.Decorator:
    return click.option(flag, type=float, metavar="X", help=words)


def _by_kind(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, float]:
    try:
        return {kind.strip(): float(share) for kind, share in (e.rsplit("=", 1) for e in given)}
    except ValueError:
        raise click.BadParameter("write a kind and a share, such as commitment=0.8.") from None


_limit_options = options.gathered(
    "limits",
    Limits,
    max_errors=_limit("--max-errors", "The largest share of summaries with an error."),
    min_kind=click.option(
        "--min-kind",
        multiple=True,
        callback=_by_kind,
        metavar="KIND=X",
        help="The least share to keep of one kind of fact, such as commitment=0.8. Repeatable.",
    ),
    max_shift=_limit("--max-shift", "The largest shift, earlier or later."),
    max_middle_shift=_limit("--max-middle-shift", "The largest shift in the middle third's share."),
    min_middle_share=_limit("--min-middle-share", "The least to take from the middle third."),
    min_coverage=_limit("--min-coverage", "The least share of key points to cover."),
    max_unsupported=_limit(
        "--max-unsupported", "The largest share of sentences with no source (0.25)."
    ),
    max_skipped=_limit("--max-skipped", "The largest share of summaries that are skipped (0.05)."),
    max_order_effect=_limit("--max-order-effect", "For a swap: the largest effect of order."),
    tolerance=_limit("--tolerance", "How much worse than --against may be. Default: the margins."),
)


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@_limit_options
@click.option(
    "--against",
    type=click.Path(path_type=Path),
    metavar="RUN",
    help="Fail on more errors, less coverage or a kind lost, beside this earlier run.",
)
@click.option("--system", "systems", multiple=True, metavar="NAME", help="Check only this system.")
@click.option(
    "--allow-inconclusive",
    is_flag=True,
    help="Pass a figure that is within its limit, though its interval is not.",
)
@options.json_option
def command(as_json: bool, **settings: Any) -> None:
    """Exit with 1 unless RUN, a saved audit or swap, is shown to be within your limits.

    Limits are shares from 0 to 1, and the whole 95% interval must be within them.
    """
    from sumtrace.verbs.check.run import check

    result = check(**settings)
    if as_json:
        say_json(result)
    else:
        say_page(result)
    if not result.passed:
        raise click.exceptions.Exit(1)
