"""The rows in the result files of promptfoo and inspect_ai."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.decoding import LINE_CHARACTERS, parse_json, readable
from sumtrace.reading.tables.paths import search


def eval_rows(result: Mapping[str, Any]) -> list[Any] | None:
    """Return the rows of either tool's JSON, or None for any other."""
    if isinstance(result.get("eval"), Mapping):
        return [_with_model(sample, result) for sample in search("samples[*]", result) or []]
    rows: list[Any] | None = search("results.results[?provider] || results[?provider]", result)
    return rows or None


def inspect_archive_rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield the samples of an .eval file, which is a zip file compressed with Zstandard."""
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile

    def member(name: str) -> Any:
        if archive.getinfo(name).file_size > LINE_CHARACTERS:
            raise InputError(
                f"{path}, {name}: it unpacks to over the limit of {LINE_CHARACTERS:,} bytes."
            )
        return parse_json(archive.read(name).decode(), path)

    try:
        with readable(path), zipfile.ZipFile(path) as archive:
            names = dict.fromkeys(archive.namelist())  # a sample that was retried is there twice
            header = member("header.json" if "header.json" in names else "_journal/start.json")
            for name in names:
                if name.startswith("samples/") and name.endswith(".json"):
                    yield f"{path}, {name}", _with_model(member(name), header)
    except InputError:
        raise
    except Exception as error:  # zip and each of its codecs have errors of their own
        raise InputError(
            f"{path}: it is not an inspect_ai log, or is damaged ({error})."
        ) from error


def _with_model(sample: Any, log: Mapping[str, Any]) -> Any:
    """Return a sample with its log's model, and without its events, which repeat its text."""
    if not isinstance(sample, Mapping):
        return sample
    repeats = ("events", "transcript", "attach")
    kept = {key: value for key, value in sample.items() if not key.startswith(repeats)}
    return {"epoch": 1, **kept, "model": search("eval.model", log)}
