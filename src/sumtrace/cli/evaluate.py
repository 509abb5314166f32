"""`sumtrace evaluate`."""

from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.estimates import interval, say_report, say_skipped
from sumtrace.cli.output import progress_bar, say, say_json, say_table
from sumtrace.cli.reading import reading_options
from sumtrace.cli.train import selection_option
from sumtrace.verbs.train.result import CorpusEvaluation, TableCell, TableRow
from sumtrace.verbs.train.settings import Trial

_trial_options = options.gathered(
    "trial",
    Trial,
    sentences=click.option(
        "--sentences",
        type=click.IntRange(1),
        multiple=True,
        help="Once, or once for each corpus. Default: 1 where references have one, and else 3.",
    ),
    selection=selection_option,
    references=click.option(
        "--references",
        type=click.IntRange(1),
        default=Trial.references,
        show_default=True,
        help="In each draw from --adapt-to.",
    ),
    draws=click.option("--draws", type=click.IntRange(1), default=Trial.draws, show_default=True),
    probe=click.option(
        "--no-probe", "probe", flag_value=False, default=True, help="Train no position probe."
    ),
    language=options.language_option,
    seed=options.seed_option,
)


@click.command()
@click.argument("corpora", nargs=-1, required=True)
@click.option(
    "--system",
    "systems",
    multiple=True,
    default=["debiased"],
    metavar="SPEC",
    help="checkpoint/PATH, debiased (the default), textrank or another SPEC. Repeatable.",
)
@click.option(
    "--adapt-to",
    multiple=True,
    metavar="CORPUS",
    help="Also score each checkpoint with a prior fitted to these references. Once, or once for "
    "each corpus.",
)
@_trial_options
@reading_options
@options.runtime_options
@options.limit_option
@options.cache_option
@options.out_option
@options.overwrite_option
@options.json_option
def command(adapt_to: tuple[str, ...], out: Path | None, as_json: bool, **others: Any) -> None:
    """Compare summarizers with Lead and the oracle on each of CORPORA, as Xing et al. do."""
    from sumtrace.verbs.train.evaluate import evaluate

    with progress_bar() as progress:
        evaluation = evaluate(adapt_to=adapt_to or None, out=out, progress=progress, **others)
    if as_json:
        say_json(evaluation)
        return
    for name, corpus in evaluation.corpora.items():
        say(f"{name}: {corpus.documents:,} documents, {corpus.sentences}-sentence summaries\n")
        _say_scores(corpus)
        _say_positions(corpus)
        say_skipped(corpus.skipped)
    say("ROUGE F1 in points, with 95% intervals. RL is rougeLsum.")
    if any({"basic", "shuffling"} & set(c.systems) for c in evaluation.corpora.values()):
        say("↑↓ against basic and ⇑⇓ against shuffling, at p < .01.")
    say_report(out)


def _say_scores(corpus: CorpusEvaluation) -> None:
    def columns(row: TableRow) -> dict[str, str]:
        mean = row.rouge["mean"]
        return dict(
            zip(["R1", "R2", "RL", "mean"], map(_cell, row.rouge.values()), strict=True)
        ) | {
            "paper": "" if mean.paper is None else f"{mean.paper:.2f}",
            "minus lead": interval(mean.against.get("lead"), "+.2f"),
            "minus basic": interval(mean.against.get("basic"), "+.2f"),
            "seeds": " ".join(f"{m:.2f}" for m in row.seed_means) * (len(row.seed_means) > 1),
        }

    _say_rows({name: columns(row) for name, row in corpus.systems.items()})


def _say_positions(corpus: CorpusEvaluation) -> None:
    def columns(name: str, row: TableRow) -> dict[str, str]:
        subsets = corpus.subsets.items()
        probe = row.probe and f"{row.probe.accuracy.value:.1%} ({row.probe.chance:.1%})"
        return {part: _cell(own.systems[name].rouge["mean"]) for part, own in subsets} | {
            "% of picks in each tenth": " ".join(f"{100 * s:2.0f}" for s in row.histogram or ()),
            "probe (chance)": probe or "",
            "prior": f"{row.lead_prior:.2f}" if row.lead_prior else "",
        }

    _say_rows({name: columns(name, row) for name, row in corpus.systems.items()})


def _say_rows(rows: dict[str, dict[str, str]]) -> None:
    shown = [column for column in rows["lead"] if any(row[column] for row in rows.values())]
    say_table(
        ["system", *shown], ([name, *map(row.__getitem__, shown)] for name, row in rows.items())
    )
    say()


def _cell(cell: TableCell) -> str:
    return f"{cell.score.value:.2f}{cell.marks}"
