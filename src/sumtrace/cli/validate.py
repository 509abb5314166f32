"""`sumtrace validate`."""

import json
from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.judge import judge_options
from sumtrace.cli.output import progress_bar, say, say_json, say_page, say_skipped
from sumtrace.cli.reading import reading_options
from sumtrace.types.reading import Reading


@click.command()
@click.argument("labelled")
@options.method_options
@judge_options
@click.option(
    "--compare",
    multiple=True,
    metavar="METHOD[:SELECTOR]",
    help="Test another method against the first. Repeatable.",
)
@click.option(
    "--sheet",
    "label_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Take LABELLED as a corpus, and write this CSV file for you to mark sources in.",
)
@options.limit_option
@reading_options
@options.seed_option
@options.cache_option
@options.out_option
@options.overwrite_option
@options.details_option
@options.json_option
def command(
    label_file: Path | None, reading: Reading, details: bool, as_json: bool, **settings: Any
) -> None:
    """Score an attribution method against the sources in LABELLED."""
    from sumtrace.verbs.validate.run import validate
    from sumtrace.verbs.validate.sheets import label_sheet

    if label_file:
        count, skipped = label_sheet(
            settings["labelled"],
            label_file,
            reading=reading,
            language=settings["method"].language,
            limit=settings["limit"],
            overwrite=settings["overwrite"],
        )
        if as_json:
            left = [skip.model_dump() for skip in skipped]
            say(json.dumps({"sheet": str(label_file), "rows": count, "skipped": left}))
            return
        say_skipped(skipped)
        say(f"Wrote {count:,} summary sentences. Put an x under is_source for each source, then:")
        say(f"  sumtrace validate {label_file}")
        return
    with progress_bar() as progress:
        result = validate(encoding=reading.encoding, progress=progress, **settings)
    if as_json:
        say_json(result)
    else:
        say_page(result, details, settings["out"])
