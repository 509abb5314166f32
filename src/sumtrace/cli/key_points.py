"""The flags for key points, their kinds, and reading for meaning."""

from pathlib import Path

import click

key_points_option = click.option(
    "--key-points",
    metavar="FROM",
    help="reference, facts, peers, none, or a SPEC that summarizes each piece alone. Default: the "
    "key_points or must_cover column, else reference, else the source's facts.",
)
points_out_option = click.option(
    "--points-out",
    type=click.Path(path_type=Path),
    metavar="FILE.jsonl",
    help="Write whether each system covers each key point.",
)
kinds_option = click.option(
    "--kinds",
    type=click.Path(path_type=Path),
    metavar="FILE.toml",
    help='Your own kinds of fact, each with a few examples: complaint = ["...", "..."].',
)
entailment_option = click.option(
    "--entailment",
    metavar="SPEC",
    help="What reads for meaning: a hub model or folder, openai/MODEL, or none. Default: a small "
    "local model.",
)
