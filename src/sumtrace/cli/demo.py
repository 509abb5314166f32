"""`sumtrace demo`."""

from pathlib import Path

import click

from sumtrace.cli import options
from sumtrace.cli.output import complain, progress_bar, say_json, say_page
from sumtrace.errors import InputError
from sumtrace.files.atomic import write_text
from sumtrace.verbs.audit.settings import Comparison

_SAMPLES = Path(__file__).parents[1] / "samples"
_FILES = ("sample.jsonl", "article.txt", "summary.txt")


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
    """Audit a small invented corpus: two stored systems, lead-3 and tail-3."""
    from sumtrace.verbs.audit.run import audit

    if samples:
        _copy_samples(samples)
    complain("The sample documents and summaries are invented, and were written by a model.")
    with progress_bar() as progress:
        result = audit(
            _SAMPLES / _FILES[0],
            ["lead-3", "tail-3"],
            comparison=Comparison(by=("topic",)),
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    if as_json:
        say_json(result)
    else:
        say_page(result, out=out)


def _copy_samples(folder: Path) -> None:
    for name in _FILES:
        sample, copy = (_SAMPLES / name).read_bytes(), folder / name
        if copy.is_file() and copy.read_bytes() != sample:
            raise InputError(f"{copy}: another file has this name. Choose another folder.")
        write_text(copy, sample.decode())
