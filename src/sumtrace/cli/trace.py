"""`sumtrace trace`."""

import shutil
import textwrap
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.output import say, say_json
from sumtrace.types.attribution import Trace
from sumtrace.types.text import Sentence

_STRIP = 60


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("summary", type=click.Path(path_type=Path))
@options.method_options
@options.encoding_option
@options.cache_option
@options.json_option
def command(as_json: bool, **settings: Any) -> None:
    """Show which sentences of SOURCE each sentence of SUMMARY came from.

    SOURCE is text, Markdown, DOCX, PDF, VTT, SRT or a JSON transcript.
    """
    from sumtrace.pipeline.trace import trace

    result = trace(**settings)
    if as_json:
        say_json(result)
    else:
        _say_trace(result)


def _say_trace(result: Trace) -> None:
    for sentence in result.summary:
        _say_wrapped("", sentence.text)
        if not sentence.sources:
            say("    ! No source found.")
        for index, score in zip(sentence.sources, sentence.scores, strict=True):
            source = result.source[index]
            _say_wrapped(f"    [{index}] {score:.2f} ", _place(source) + source.text)
        say()
    n, width = len(result.source), min(len(result.source), _STRIP)
    used = {index for sentence in result.summary for index in sentence.sources}
    cells = {index * width // n for index in used}
    strip = "".join("#" if cell in cells else "." for cell in range(width))
    say(f"start {strip} end")
    place = "" if result.position is None else f", at a mean position of {result.position:.2f}"
    say(f"Draws on {len(used):,} of {n:,} source sentences{place}.")
    if result.set_aside:
        say(f"Set aside: {', '.join(piece.kind for piece in result.set_aside)}.")
    say(f"Signature: {result.signature}")


def _place(sentence: Sentence) -> str:
    marks = [
        sentence.page is not None and f"page {sentence.page}",
        sentence.time is not None and str(timedelta(seconds=int(sentence.time))),
        sentence.speaker and not sentence.text.startswith(sentence.speaker) and sentence.speaker,
    ]
    shown = ", ".join(mark for mark in marks if mark)
    return f"({shown}) " if shown else ""


def _say_wrapped(lead: str, text: str) -> None:
    width = max(min(shutil.get_terminal_size().columns, 100), 40)
    one_line = " ".join(text.split())
    say(textwrap.fill(one_line, width, initial_indent=lead, subsequent_indent=" " * len(lead)))
