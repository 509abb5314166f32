"""The flags for an audit's key points."""

from pathlib import Path

import click

key_points_option = click.option(
    "--key-points",
    metavar="FROM",
    help="reference, peers, none, or a SPEC that summarizes each piece alone. Default: the "
    "key_points or must_cover column, else reference, else peers.",
)
points_out_option = click.option(
    "--points-out",
    type=click.Path(path_type=Path),
    metavar="FILE.jsonl",
    help="Write whether each system covers each key point.",
)
