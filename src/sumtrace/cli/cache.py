"""`sumtrace cache`."""

import json
from pathlib import Path

import click

from sumtrace.cli import options
from sumtrace.cli.output import complain, say
from sumtrace.store.cache import Cache, cache_folder


@click.command()
@click.argument("names", nargs=-1)
@click.option("--clear", is_flag=True, help="Delete these parts, or all of them.")
@options.json_option
def command(names: tuple[str, ...], clear: bool, as_json: bool) -> None:
    """Show the cache's parts, such as attribution, replies and models, or only those in NAMES.

    Replies from a paid service cost money to get again. Downloaded models are left alone.
    """
    from sumtrace.backends.graphs import graph_folder

    parts = {cache.name: [cache.path] for cache in Cache.every()}
    parts["models"] = sorted(graph_folder().glob("*.onnx"))
    for name in sorted(set(names) - parts.keys()):
        complain(f"Nothing is cached under {name!r}. There is: {', '.join(parts)}.")
    sizes = {name: _size(parts[name]) for name in names or parts if name in parts}
    for name in sizes if clear else ():
        if name == "models":
            for path in parts[name]:
                path.unlink(missing_ok=True)
        else:
            Cache(name).clear()
    if as_json:
        say(json.dumps({"folder": str(cache_folder()), "bytes": sizes, "cleared": clear}))
        return
    say(f"{'Cleared from' if clear else 'In'} {cache_folder()} (models: {graph_folder()}):")
    for name, size in sizes.items():
        say(f"  {name:<12} {size / 1e6:>9,.1f} MB")


def _size(paths: list[Path]) -> int:
    return sum(path.stat().st_size for path in paths)
