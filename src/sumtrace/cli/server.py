"""Flags that say how a model's server is reached. Each fills the `Generation` field of its name."""

import click

from sumtrace.types.generation import Generation

SERVER_OPTIONS = {
    "base_url": click.option("--base-url", metavar="URL", help="The server of openai/ models."),
    "api_key_env": click.option(
        "--api-key-env",
        metavar="NAME",
        help="The variable that holds the key (OPENAI_API_KEY).",
    ),
    "concurrency": click.option(
        "--concurrency", type=click.IntRange(1, 512), help="Calls at once (8; 1 for a function)."
    ),
    "requests_per_minute": click.option(
        "--requests-per-minute", type=float, help="For each model, retries included."
    ),
    "retries": click.option(
        "--retries",
        type=click.IntRange(0),
        default=Generation.retries,
        help="Further tries after 429, 5xx or a timeout (4).",
    ),
    "timeout": click.option(
        "--timeout", type=float, default=Generation.timeout, help="Seconds for each try (300)."
    ),
}
