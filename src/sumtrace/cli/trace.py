"""`sumtrace trace`."""

import shutil
import textwrap
from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.output import say, say_json
from sumtrace.reporting.places import place
from sumtrace.verbs.trace.result import Trace

_STRIP = 60


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("summary", type=click.Path(path_type=Path))
@options.method_options
@options.encoding_option
@options.cache_option
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE.html",
    help="Also write a page that links the two texts.",
)
@options.json_option
def command(html: Path | None, as_json: bool, **settings: Any) -> None:
    """Show which sentences of SOURCE each sentence of SUMMARY came from.

    SOURCE is text, Markdown, DOCX, PDF, VTT, SRT or a JSON transcript.
    """
    from sumtrace.verbs.trace.run import trace

    result = trace(**settings)
    if html:
        from sumtrace.verbs.report.run import report

        html = report(result, html).page
    if as_json:
        say_json(result)
        return
    _say_trace(result)
    if html:
        say(f"Page: {html}")


def _say_trace(result: Trace) -> None:
    for sentence in result.summary:
        _say_wrapped("", sentence.text)
        if not sentence.sources:
            say("    ! No source found.")
        for index, score in zip(sentence.sources, sentence.scores, strict=True):
            source = result.source[index]
            where = f"({place(source)}) " if place(source) else ""
            _say_wrapped(f"    [{index}] {score:.2f} ", where + source.text)
        say()
    n, width = len(result.source), min(len(result.source), _STRIP)
    used = {index for sentence in result.summary for index in sentence.sources}
    cells = {index * width // n for index in used}
    strip = "".join("#" if cell in cells else "." for cell in range(width))
    say(f"start {strip} end")
    mean = "" if result.position is None else f", at a mean position of {result.position:.2f}"
    say(f"Draws on {len(used):,} of {n:,} source sentences{mean}.")
    if result.set_aside:
        say(f"Set aside: {', '.join(piece.kind for piece in result.set_aside)}.")
    say(f"Signature: {result.signature}")


def _say_wrapped(lead: str, text: str) -> None:
    width = max(min(shutil.get_terminal_size().columns, 100), 40)
    one_line = " ".join(text.split())
    say(textwrap.fill(one_line, width, initial_indent=lead, subsequent_indent=" " * len(lead)))
