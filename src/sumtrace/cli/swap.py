"""`sumtrace swap`."""

from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.estimates import interval, p_value, say_report, say_skipped, say_tokens
from sumtrace.cli.generation import generation_options, system_option
from sumtrace.cli.output import progress_bar, say, say_json, say_table
from sumtrace.cli.reading import reading_options
from sumtrace.errors import InputError
from sumtrace.verbs.swap.result import PairedTest, Swap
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
def command(export: Path | None, as_json: bool, **settings: Any) -> None:
    """Give each system the documents of CORPUS in different orders, and see what changes."""
    from sumtrace.verbs.swap.run import swap

    if export:
        _export(export, as_json, settings)
        return
    with progress_bar() as progress:
        result = swap(progress=progress, **settings)
    if as_json:
        say_json(result)
        return
    _say_verdicts(result)
    (_say_paper if result.design.slots == 2 else _say_slots)(result)
    say_tokens({name: system.usage for name, system in result.systems.items()})
    say_skipped(result.skipped)
    say(str(result.signature))
    say_report(settings["out"])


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


def _say_verdicts(result: Swap) -> None:
    for name, system in result.systems.items():
        say(f"{name}: {system.explanation}")
    say()
    rows = []
    for name, system in result.systems.items():
        noise = system.noise_floor
        cut = " (input cut)" if system.usage and system.usage.truncated else ""
        rows.append(
            {
                "system": name,
                "pairs" if result.design.slots == 2 else "groups": f"{system.groups:,}",
                "order effect": interval(system.order_effect, "+.3f"),
                "middle effect": interval(system.middle_effect, "+.3f"),
                "verdict": system.verdict + cut,
                "moved by order": f"{noise.other_order.value:.0%}" if noise else "",
                "noise floor": f"{noise.same_order.value:.0%}" if noise else "",
            }
        )
    shown = [column for column in rows[0] if any(row[column] for row in rows)]
    say_table(shown, ([row[column] for column in shown] for row in rows))
    say("\nOrder effect: a text's share of the summary when first, minus its share when last.\n")


def _say_slots(result: Swap) -> None:
    slots = range(result.design.slots)
    systems = result.systems.values()
    rows = ([str(slot), *(interval(s.slots[slot].share) for s in systems)] for slot in slots)
    say_table(["slot", *result.systems], rows)
    say(f"\nEach slot's share of the summary. An even share is {1 / len(slots):.3f}.")


def _say_paper(result: Swap) -> None:
    def cells(test: PairedTest | None) -> list[str]:
        if test is None:
            return ["", "", ""]
        return [f"{test.first:.2f}", f"{test.second:.2f}", p_value(test.p)]

    say_table(
        ["system", "document", "sentences 1st", "2nd", "p", "position 1st", "2nd", "p"],
        (
            [name, f"Doc{number}", *cells(document.sentences), *cells(document.position)]
            for name, system in result.systems.items()
            for number, document in enumerate(system.paper or (), 1)
        ),
    )
    say("\nPaired t-tests, as in Tables 3 and 4 of Rahimi et al.")
