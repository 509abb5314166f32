"""`sumtrace train`."""

from pathlib import Path
from typing import Any, get_args

import click

from sumtrace.cli import options
from sumtrace.cli.output import progress_bar, say, say_json, say_page
from sumtrace.cli.reading import reading_options
from sumtrace.types.training import Selection
from sumtrace.verbs.train.settings import ALL_BETAS, Strategy, Training


def _training(betas: tuple[float, ...], search: bool, size: str, **others: Any) -> Training:
    """Gather the flags. `size` is --preset, since the reading options have that name already."""
    if betas and search:
        raise click.UsageError("Give --beta or --search-beta, not both.")
    return Training(preset=size, betas=ALL_BETAS if search else betas or Training.betas, **others)


def _count(flag: str, text: str, least: int = 1) -> options.Decorator:
    default = getattr(Training, flag.removeprefix("--").replace("-", "_"))
    return click.option(
        flag, type=click.IntRange(least), default=default, show_default=True, help=text
    )


selection_option = click.option(
    "--selection",
    type=click.Choice(get_args(Selection)),
    help="Take the top scores, block repeated trigrams, or maximize expected coverage.",
)

_training_options = options.gathered(
    "training",
    _training,
    strategy=click.option(
        "--strategy",
        type=click.Choice(get_args(Strategy)),
        default=Training.strategy,
        show_default=True,
    ),
    size=click.option(
        "--preset",
        "size",
        default=Training.preset,
        metavar="NAME",
        help="small (default), narrow, paper, lexical.",
    ),
    encoder=click.option("--encoder", metavar="NAME", help="transformer or feedforward."),
    vectors=click.option(
        "--vectors",
        metavar="SPEC",
        help="minilm, lexical, contextual, a GloVe file, glove/MODEL, hf/MODEL, contextual/MODEL.",
    ),
    selection=selection_option,
    epochs=_count("--epochs", "Of pretraining, at most."),
    patience=_count("--patience", "Stop pretraining after this many epochs with no gain."),
    epoch_size=_count("--epoch-size", "Documents in an epoch. Default: all."),
    rounds=_count("--rounds", "Of debiasing or fine-tuning, after pretraining.", least=0),
    round_size=_count("--round-size", "Documents in a round. Default: a fifth of an epoch."),
    betas=click.option(
        "--beta",
        "betas",
        type=click.FloatRange(0, 1),
        multiple=True,
        help="The summary loss's weight against the adversary's (0.9). Repeat it to search.",
    ),
    search=click.option("--search-beta", "search", is_flag=True, help="Try 0, 0.1, ... 1."),
    bins=_count("--bins", "Parts of a document that the adversary tells apart.", least=2),
    language=options.language_option,
    seed=options.seed_option,
)


@click.command()
@click.argument("corpus", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="The model's folder.")
@click.option("--validation", metavar="CORPUS", help="Default: a tenth of CORPUS, held out.")
@_training_options
@click.option("--adapt-to", metavar="CORPUS", help="Fit the position prior to these references.")
@click.option("--lead-prior", type=float, help="Set the prior: 0 is flat, 0.5 suits most news.")
@click.option(
    "--from", "start", metavar="PATH", help="With no CORPUS: the checkpoint to give a new prior."
)
@reading_options
@options.runtime_options
@options.limit_option
@options.cache_option
@click.option("--overwrite", is_flag=True, help="Replace a model in --out.")
@options.json_option
@options.details_option
def command(
    corpus: tuple[str, ...], out: Path, as_json: bool, details: bool, **others: Any
) -> None:
    """Train an extractive summarizer on the documents and references in CORPUS (one or more).

    The recipe that works best is the shipped model's: --preset lexical --strategy content. It
    is the quickest too, and its picks do not depend on order. The defaults are the method of
    Xing et al., which `sumtrace reproduce xing` compares with its baselines.

    With no CORPUS, save the shipped model with another position prior, which needs no torch.
    """
    from sumtrace.verbs.train.run import train

    with progress_bar() as progress:
        trained = train(corpus or None, out, progress=progress, **others)
    if as_json:
        say_json(trained)
        return
    say_page(trained, details)
    say(f"Use it with --system checkpoint/{out}")
