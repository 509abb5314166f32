"""`sumtrace validate`."""

import json
from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.estimates import interval, p_value, say_report, say_skipped
from sumtrace.cli.output import progress_bar, say, say_json, say_table
from sumtrace.cli.reading import reading_options
from sumtrace.types.reading import Reading
from sumtrace.verbs.validate.result import Accuracy, Validation


@click.command()
@click.argument("labelled")
@options.method_options
@click.option(
    "--compare",
    multiple=True,
    metavar="METHOD[:SELECTOR]",
    help="Test another method against the first. Repeatable.",
)
@click.option(
    "--sheet",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Take LABELLED as a corpus, and write this CSV file for you to mark sources in.",
)
@options.limit_option
@reading_options
@options.seed_option
@options.cache_option
@options.out_option
@options.overwrite_option
@options.json_option
def command(sheet: Path | None, reading: Reading, as_json: bool, **settings: Any) -> None:
    """Score an attribution method against the sources in LABELLED."""
    from sumtrace.verbs.validate.run import validate
    from sumtrace.verbs.validate.sheets import label_sheet

    if sheet:
        count, skipped = label_sheet(
            settings["labelled"],
            sheet,
            reading=reading,
            language=settings["method"].language,
            limit=settings["limit"],
            overwrite=settings["overwrite"],
        )
        if as_json:
            left = [skip.model_dump() for skip in skipped]
            say(json.dumps({"sheet": str(sheet), "rows": count, "skipped": left}))
            return
        say_skipped(skipped)
        say(f"Wrote {count:,} summary sentences. Put an x under is_source for each source, then:")
        say(f"  sumtrace validate {sheet}")
        return
    with progress_bar() as progress:
        result = validate(encoding=reading.encoding, progress=progress, **settings)
    if as_json:
        say_json(result)
        return
    _say_validation(result)
    say_report(settings["out"])


def _say_validation(result: Validation) -> None:
    first = result.signature.method
    methods: dict[str, Accuracy] = {first: result}
    methods |= {f"{name} " if name == first else name: r for name, r in result.compared.items()}
    say(f"{result.rows:,} summary sentences of {result.articles:,} articles, with 95% intervals.\n")
    rows = [
        [key.replace("_", " "), *(interval(each.intervals[key]) for each in methods.values())]
        for key in result.intervals
    ]
    say_table(["", *methods], [*rows, ["emd", *(f"{each.emd:.3f}" for each in methods.values())]])
    say()
    if result.compared:
        gaps = (
            [name, key, interval(gap, "+.3f"), p_value(gap.p)]
            for name, rival in result.compared.items()
            for key, gap in rival.differences.items()
        )
        say_table(["method", "score", f"minus {first}", "p (Holm)"], gaps)
        say()
    say_skipped(result.skipped)
    say(f"Signature: {result.signature}")
