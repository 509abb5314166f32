"""`sumtrace report`."""

from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.output import say, say_json


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.html",
    help="Where to write the page. Default: report.html in RUN.",
)
@click.option("--figures", multiple=True, metavar="svg,png,pdf", help="Also export each figure.")
@click.option("--tables", multiple=True, metavar="md,tex,csv", help="Also export each table.")
@click.option(
    "--summary",
    type=click.Path(path_type=Path),
    metavar="FILE.md",
    help="Also write the first screen as Markdown, for a pull request or a CI job.",
)
@options.json_option
def command(as_json: bool, **settings: Any) -> None:
    """Make a page, figures or tables from RUN, a folder that --out saved.

    Exports go in folders beside the page.
    """
    from sumtrace.verbs.report.run import report

    result = report(**settings)
    if as_json:
        say_json(result)
        return
    for what, files in (("Figures", result.figures), ("Tables", result.tables)):
        if files:
            say(f"{what}: {len(files)} files in {files[0].parent}")
    if result.summary:
        say(f"Summary: {result.summary}")
    say(f"Report: {result.page}")
