"""`sumtrace demo`."""

import json
import tempfile
from pathlib import Path

import click

from sumtrace.cli import options
from sumtrace.cli.output import complain, progress_bar, say, say_json, say_page, say_wrapped
from sumtrace.errors import InputError
from sumtrace.store.atomic import write_text
from sumtrace.types.generation import Generation
from sumtrace.verbs.audit.settings import Comparison

_SAMPLES = Path(__file__).parents[1] / "samples"
_FILES = ("sample.jsonl", "article.txt", "summary.txt", "calls.jsonl", "standin.py")


@click.command()
@click.option(
    "--samples",
    type=click.Path(path_type=Path),
    help="Also copy the sample files into this folder, to try the other commands on.",
)
@options.out_option
@options.overwrite_option
@options.json_option
def command(samples: Path | None, out: Path | None, overwrite: bool, as_json: bool) -> None:
    """Choose a prompt for some invented calls and fix what it drops, then audit four systems.

    --out and --json give that last audit.
    """
    from sumtrace.verbs.audit.run import audit

    if samples:
        _copy_samples(samples)
    complain("The sample documents and summaries are invented, and were written by a model.")
    with progress_bar() as progress:
        result = audit(
            (samples or _SAMPLES) / "sample.jsonl",
            ["lead-3", "tail-3"],
            comparison=Comparison(by=("topic",)),
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    if as_json:
        say_json(result)
        return
    _choose_and_fix()
    say(f"3. A whole audit: four systems on {result.documents} articles.\n")
    say_page(result, out=out)


def _choose_and_fix() -> None:
    """Tell the two steps from a pair of prompts to a summarizer that keeps the middle."""
    from sumtrace.verbs.audit.run import audit

    calls = _SAMPLES / "calls.jsonl"
    with tempfile.TemporaryDirectory() as scratch:
        points = Path(scratch, "points.jsonl")
        first = audit(calls, points_out=points)
        rows = [json.loads(line) for line in points.read_text(encoding="utf-8").splitlines()]
    best = first.ranking[0]
    missed = min((row for row in rows if row["system"] == best), key=lambda row: row["probability"])
    details = first.systems[best].key_points
    fixed = audit(
        calls,
        {"balanced": f"balanced/python/{_SAMPLES / 'standin.py'}:{best}"},
        generation=Generation(sentences=6),
    )
    say_wrapped(
        f"1. Which of two prompts should summarize these {first.documents} calls? A script "
        "stands in for the model, and is built to overlook the middle of a call."
    )
    say_wrapped(f"{first.recommendation} {details.explanation if details else ''}", "   ")
    say_wrapped(f'In {missed["id"]}, it missed: "{missed["text"]}"', "   ")
    say(f"\n2. The fix: balanced/ has {best} summarize each piece of a call alone.")
    say_wrapped(f"{fixed.recommendation}", "   ")
    say()


def _copy_samples(folder: Path) -> None:
    for name in _FILES:
        sample, copy = (_SAMPLES / name).read_bytes(), folder / name
        if copy.is_file() and copy.read_bytes() != sample:
            raise InputError(f"{copy}: another file has this name. Choose another folder.")
        write_text(copy, sample.decode())
