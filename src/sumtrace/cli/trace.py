"""`sumtrace trace`."""

import shutil
import textwrap
from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.judge import judge_options
from sumtrace.cli.key_points import entailment_option, kinds_option
from sumtrace.cli.output import progress_bar, say, say_json
from sumtrace.cli.reading import source_options
from sumtrace.protocols import Progress
from sumtrace.reporting.places import place
from sumtrace.text.voices import with_answer
from sumtrace.types.traced import TracedSentence
from sumtrace.verbs.trace.result import Trace

_STRIP = 60
_MOST_OMISSIONS = 8
_LONG = 100  # pairs to read, which are worth a progress bar


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("summary", type=click.Path(path_type=Path))
@click.option(
    "--key-points",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Statements that the summary should make, one a line. Lists those that it misses.",
)
@entailment_option
@kinds_option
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
    """Show where in SOURCE each sentence of SUMMARY came from, if it is true, and what is lost.

    SOURCE is text, Markdown, DOCX, PDF, HTML, an e-mail, VTT, SRT or a JSON transcript.
    """
    from sumtrace.verbs.trace.run import trace

    with progress_bar() as progress:
        result = trace(
            progress=lambda what, done, total: _if_long(progress, what, done, total), **settings
        )
    if html:
        from sumtrace.verbs.report.run import report

        html = report(result, html).page
    if as_json:
        say_json(result)
        return
    _say_trace(result)
    if html:
        say(f"Page: {html}")


def _if_long(progress: Progress, what: str, done: int, total: int | None) -> None:
    if (total or 0) > _LONG:
        progress(what, done, total)


def _say_trace(result: Trace) -> None:
    for sentence in result.summary:
        _say_sentence(sentence, result)
        say()
    _say_use_of_source(result)
    _say_omissions(result)
    if result.points:
        _say_missed(result)
    if result.set_aside:
        say(f"Set aside: {', '.join(dict.fromkeys(piece.kind for piece in result.set_aside))}.")
    say(f"Signature: {result.signature}")


def _say_sentence(sentence: TracedSentence, result: Trace) -> None:
    _say_wrapped("", sentence.text)
    if (against := sentence.contradicted_by) is not None:
        _say_wrapped(f"    ! Contradicted by [{against}]: ", with_answer(against, result.source))
    elif sentence.faithful is False:
        say("    ! Not backed: the source is not found to say this.")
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
    for point, found in zip(result.points, result.covered, strict=True):
        if not found:
            where = ", ".join(map(str, point.sources)) or "not found in the source"
            lead = "    Contradicted: " if found.contradicted else "    Missed: "
            _say_wrapped(lead, f"{point.text} [{where}]")


def _say_omissions(result: Trace) -> None:
    kinds: dict[int, list[str]] = {}
    for each in result.omissions:
        kinds.setdefault(each.source, []).append(each.kind)
    if kinds:
        say("Drops these facts, the most important first:")
    for at, own in list(kinds.items())[:_MOST_OMISSIONS]:
        _say_wrapped(f"    [{at}] ", f"({', '.join(own)}) {result.source[at].text}")
    if len(kinds) > _MOST_OMISSIONS:
        say(f"    and {len(kinds) - _MOST_OMISSIONS:,} more, which --json lists.")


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
