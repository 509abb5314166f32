"""`sumtrace demo`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sumtrace.cli import options
from sumtrace.cli.key_points import entailment_option
from sumtrace.cli.output import complain, progress_bar, say, say_json, say_wrapped
from sumtrace.errors import InputError
from sumtrace.store.atomic import write_text
from sumtrace.types.points import COMMITMENT

if TYPE_CHECKING:
    from sumtrace.verbs.audit.result import Audit, SystemAudit

_SAMPLES = Path(__file__).parents[1] / "samples"
_CALLS, _SCRIPT = "support.jsonl", "notetaker.py"
_FILES = (
    *(_CALLS, _SCRIPT, "support-call.txt", "support-notes.txt"),
    *("sample.jsonl", "article.txt", "summary.txt", "calls.jsonl", "standin.py"),
)
_FAULTY = ("short", "hasty")
_INDENT = "   "


@click.command()
@click.option(
    "--samples",
    type=click.Path(path_type=Path),
    help="Also copy the sample files into this folder, to try the other commands on.",
)
@entailment_option
@options.out_option
@options.overwrite_option
@options.json_option
def command(
    samples: Path | None, entailment: str | None, out: Path | None, overwrite: bool, as_json: bool
) -> None:
    """Choose among three prompts for some invented calls, and repair the two that lose.

    --out and --json give the audit of the three prompts.
    """
    from sumtrace.verbs.audit.run import audit

    if samples:
        _copy_samples(samples)
    folder = samples or _SAMPLES
    complain("The calls are invented, and a script stands in for the model that summarizes them.")
    with progress_bar() as progress:
        first = audit(
            folder / _CALLS, entailment=entailment, out=out, overwrite=overwrite, progress=progress
        )
    if as_json:
        say_json(first)
        return
    _say_decision(first)
    systems = {f"repaired/{name}": f"repaired/python/{folder / _SCRIPT}:{name}" for name in _FAULTY}
    with progress_bar() as progress:
        second = audit(folder / _CALLS, systems, entailment=entailment, progress=progress)
    _say_repair(second)
    if out:
        say(f"\nReport: {(out / 'report.html').absolute()}")


def _say_decision(audit: "Audit") -> None:
    say_wrapped(f"1. Which of three prompts should summarize these {audit.documents} calls?")
    say_wrapped(f"{audit.recommendation}", _INDENT)
    for name, system in audit.systems.items():
        say_wrapped(f"- {name} {_record(system)}.", _INDENT)
    say("\n2. What is wrong with the others?")
    for name in _FAULTY:
        advice = audit.advice[name]
        say_wrapped(advice.finding, _INDENT)
        for quote in advice.examples[:1]:
            did = "left out" if advice.kind else "wrote"
            say_wrapped(f'In {quote.id}, it {did}: "{quote.text}"', 2 * _INDENT)
            if quote.against:
                say_wrapped(f'The call says: "{quote.against}"', 2 * _INDENT)
        say_wrapped(advice.step, 2 * _INDENT)
    say()


def _say_repair(audit: "Audit") -> None:
    say_wrapped("3. Can they be repaired?")
    say_wrapped("repaired/ shows a prompt its draft and what is wrong, and asks again.", _INDENT)
    for name in (f"repaired/{each}" for each in _FAULTY):
        system = audit.systems[name]
        cost = f", for {system.usage.calls} calls" if system.usage else ""
        say_wrapped(f"- {name} {_record(system)}{cost}.", _INDENT)
    say_wrapped(
        "These figures flatter the repair. The script obeys better than a real model would, and "
        "an error that the check misses is neither mended nor counted.",
        _INDENT,
    )


def _record(system: "SystemAudit") -> str:
    keeps = f"keeps {system.kinds[COMMITMENT].value:.0%} of commitments"
    if not system.error_rate:
        return f"{keeps}, and was not read for errors"
    if not system.error_rate.value:
        return f"{keeps}, and is not found to make errors"
    return f"{keeps}, and has an error in about {system.error_rate.value:.0%} of its summaries"


def _copy_samples(folder: Path) -> None:
    for name in _FILES:
        sample, copy = (_SAMPLES / name).read_bytes(), folder / name
        if copy.is_file() and copy.read_bytes() != sample:
            raise InputError(f"{copy}: another file has this name. Choose another folder.")
        write_text(copy, sample.decode())
