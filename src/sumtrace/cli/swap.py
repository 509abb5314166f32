"""`sumtrace swap`."""

from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import generation_options, system_option
from sumtrace.cli.output import progress_bar, say, say_json, say_page, say_skipped
from sumtrace.cli.reading import reading_options
from sumtrace.errors import InputError, ModelError
from sumtrace.verbs.swap.settings import Design, Pieces


def _design(sources: bool, sections: bool, **others: Any) -> Design:
    if sources and sections:
        raise InputError("Give --sources or --sections, not both.")
    pieces: Pieces = "sources" if sources else "sections" if sections else "documents"
    return Design(pieces=pieces, **others)


_design_options = options.gathered(
    "design",
    _design,
    slots=click.option(
        "--slots", type=int, default=Design.slots, help="Texts to rotate through one input (2)."
    ),
    sources=click.option("--sources", is_flag=True, help="Reorder each row's own sources."),
    sections=click.option("--sections", is_flag=True, help="Reorder each document's own sections."),
    repeats=click.option(
        "--repeats",
        type=int,
        default=Design.repeats,
        help="Groups to run twice in one order, for the noise floor (20).",
    ),
    margin=click.option(
        "--margin", type=float, default=Design.margin, help="An effect too small to matter (0.05)."
    ),
)


@click.command()
@click.argument("corpus")
@system_option
@_design_options
@click.option(
    "--export",
    type=click.Path(path_type=Path),
    metavar="FILE.jsonl",
    help="Only write the reordered inputs, for a system that runs elsewhere.",
)
@click.option("--replies", metavar="FILE", help="The exported rows, each with its `summary`.")
@generation_options
@options.method_options
@reading_options
@options.limit_option
@options.seed_option
@options.cache_option
@options.text_option
@options.out_option
@options.overwrite_option
@options.json_option
@options.details_option
def command(export: Path | None, as_json: bool, details: bool, **settings: Any) -> None:
    """Give each system the documents of CORPUS in different orders, and see what changes."""
    from sumtrace.verbs.swap.run import swap

    if export:
        _export(export, as_json, settings)
        return
    with progress_bar() as progress:
        result = swap(progress=progress, **settings)
    if as_json:
        say_json(result)
    else:
        say_page(result, details, settings["out"])
    if result.failed:
        raise ModelError(f"{' and '.join(result.failed)} failed on every document.")


def _export(path: Path, as_json: bool, settings: dict[str, Any]) -> None:
    from sumtrace.verbs.swap.run import export_swap

    if settings["systems"] or settings["replies"] or settings["out"] or not settings["keep_text"]:
        raise InputError("--export cannot go with --system, --replies, --out or --no-text.")
    shared = ("corpus", "design", "generation", "reading", "limit", "seed", "overwrite")
    language = settings["method"].language
    result = export_swap(path=path, language=language, **{key: settings[key] for key in shared})
    if as_json:
        say_json(result)
        return
    say(f"Wrote {result.inputs:,} inputs to {path}. Add a `summary` to each row, then run this")
    say("command again with --replies FILE in place of --export.")
    say_skipped(result.skipped)
