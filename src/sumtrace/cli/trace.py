"""`sumtrace trace`."""

import shutil
import textwrap
from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.judge import judge_options
from sumtrace.cli.output import say, say_json
from sumtrace.cli.reading import source_options
from sumtrace.reporting.places import place
from sumtrace.types.traced import TracedSentence
from sumtrace.verbs.trace.result import Trace

_STRIP = 60


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("summary", type=click.Path(path_type=Path))
@click.option(
    "--key-points",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Statements that the summary should make, one a line. Lists those that it misses.",
)
@options.method_options
@judge_options
@options.encoding_option
@source_options
@options.cache_option
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE.html",
    help="Also write a page that links the two texts.",
)
@options.json_option
def command(html: Path | None, as_json: bool, **settings: Any) -> None:
    """Show where in SOURCE each sentence and phrase of SUMMARY came from.

    SOURCE is text, Markdown, DOCX, PDF, HTML, an e-mail, VTT, SRT or a JSON transcript.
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
        _say_sentence(sentence, result)
        say()
    _say_use_of_source(result)
    if result.points:
        _say_missed(result)
    if result.set_aside:
        say(f"Set aside: {', '.join(piece.kind for piece in result.set_aside)}.")
    say(f"Signature: {result.signature}")


def _say_sentence(sentence: TracedSentence, result: Trace) -> None:
    _say_wrapped("", sentence.text)
    if sentence.unmatched:
        details = dict.fromkeys(f'"{detail.text}"' for detail in sentence.unmatched)
        _say_wrapped("    ! ", f"Not in the source: {', '.join(details)}")
    if sentence.skipped:
        _say_wrapped("    ! ", f"Skipped: {sentence.skipped}")
        return
    support = "" if sentence.support is None else f" Support {sentence.support:.2f}."
    if not sentence.sources:
        say(f"    ! No source found.{support}")
    elif support:
        say(f"    ? Weak evidence.{support}" if sentence.weak else f"   {support}")
    fuses = len({span.source for span in sentence.spans}) > 1
    for index, score in zip(sentence.sources, sentence.scores, strict=True):
        _say_source(result, index, score)
        for span in sentence.spans:
            if fuses and span.source == index:
                phrase = sentence.text[span.start - sentence.start : span.end - sentence.start]
                _say_wrapped("        -> ", f'"{phrase}"')
    others = [c for c in sentence.candidates if c.index not in sentence.sources]
    if others and (sentence.weak or not sentence.sources):
        say("    Other candidates:" if sentence.sources else "    Nearest:")
        for candidate in others:
            _say_source(result, candidate.index, candidate.score)


def _say_source(result: Trace, index: int, score: float) -> None:
    source = result.source[index]
    where = f"({place(source)}) " if place(source) else ""
    _say_wrapped(f"    [{index}] {score:.2f} ", where + source.text)


def _say_missed(result: Trace) -> None:
    say(f"Covers {len(result.points) - len(result.missed):,} of {len(result.points):,} key points.")
    for point in result.missed:
        where = ", ".join(map(str, point.sources)) or "not found in the source"
        _say_wrapped("    Missed: ", f"{point.text} [{where}]")


def _say_use_of_source(result: Trace) -> None:
    from sumtrace.verbs.trace.unused import describe_unused

    n, width = len(result.source), min(len(result.source), _STRIP)
    used = {index for sentence in result.summary for index in sentence.sources}
    cells = {index * width // n for index in used}
    strip = "".join("#" if cell in cells else "." for cell in range(width))
    say(f"start {strip} end")
    mean = "" if result.position is None else f", at a mean position of {result.position:.2f}"
    say(f"Draws on {len(used):,} of {n:,} source sentences{mean}.")
    if unused := describe_unused(result):
        say("Does not draw on:")
        for line in unused:
            _say_wrapped("    - ", line)


def _say_wrapped(lead: str, text: str) -> None:
    width = max(min(shutil.get_terminal_size().columns, 100), 40)
    one_line = " ".join(text.split())
    say(textwrap.fill(one_line, width, initial_indent=lead, subsequent_indent=" " * len(lead)))
