"""Public data sets by name: from a folder of copies, or else from their publishers."""

import gzip
import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sumtrace.cache import cache_folder
from sumtrace.errors import InputError, ModelError
from sumtrace.files import published_labels
from sumtrace.files.atomic import replacing
from sumtrace.files.presets import HUB_PREFIX, PRESETS

_GITHUB = "https://raw.githubusercontent.com"
_SOURCESUM = f"{_GITHUB}/suhara/sourcesum/8451d6b824a28dfb6dc3587a4133787c2f5f3bd3/data"
_QAGS = f"{_GITHUB}/W4ngatang/qags/07449840cc46a1980b4623644cff726b4fa4a371/data"
_CONTRACTNLI = f"{_GITHUB}/stanfordnlp/contract-nli/eced6528dd3c1d14d73f9a87df8f7bdbc03126f9"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Published:
    """Where a labelled set comes from, and how to know that it arrived whole."""

    credit: str
    files: Mapping[str, str | None]  # each address, and its file's SHA-256 where that is known
    convert: Callable[..., published_labels.Rows]  # takes those files, in order
    checksum: str | None = None  # of the converted rows, as `rows_checksum` gives it


def _sourcesum(name: str, checksum: str) -> Published:
    credit = "Suhara and Alikaniotis 2024, Apache-2.0"
    files = {f"{_SOURCESUM}/{name}.json": None}
    return Published(credit, files, published_labels.sourcesum, checksum)


LABELLED = {
    "sourcesum_xsum_reference": _sourcesum("xsum_reference", "16caaccadc96fc071cca336818aa4f49"),
    "sourcesum_xsum_pegasus": _sourcesum("xsum_pegasus", "ae76d9d0ee8a366fe253022989c316d5"),
    "sourcesum_cnn_reference": _sourcesum("cnn_reference", "43bb4b78acca6e90793744d465a5c03c"),
    "sourcesum_cnn_pegasus": _sourcesum("cnn_pegasus", "2d5c0ef03dbf51f337535fa29abac40a"),
    "qags_support": Published(
        "Wang et al. 2020",
        {f"{_QAGS}/mturk_cnndm.jsonl": None, f"{_QAGS}/mturk_xsum.jsonl": None},
        published_labels.qags,
        "0d8fb19e9690b7940a0afe7f5298c059",
    ),
    "contractnli_dev": Published(
        "Koreeda and Manning 2021, CC BY 4.0",
        {
            f"{_CONTRACTNLI}/resources/contract-nli.zip": (
                "e03fc77bbf8b53e2976a250e81d8a294bc3d5e5fb014521e477dee9340d6287b"
            )
        },
        published_labels.contractnli,
    ),
}


def data_set(name: str, folder: str | os.PathLike[str] | None = None) -> Path:
    """Return the path of a data set, for any reader of corpora or labels.

    Args:
        name: A file, one of `LABELLED`, one of the paper's six corpora, or any set in `folder`.
        folder: Holds NAME.jsonl or NAME.jsonl.gz, itself or one folder down. Without it, a
            labelled set is fetched once into the cache, and a corpus is read from the hub.
    """
    if Path(name).expanduser().is_file():
        return Path(name).expanduser()
    if folder is not None:
        if (found := copy_in(folder, name)) is None:
            raise InputError(
                f"{folder}: neither it nor a folder in it holds {name}.jsonl or {name}.jsonl.gz."
            )
        return found
    if name in PRESETS or name.startswith(HUB_PREFIX):
        return Path(HUB_PREFIX + name.removeprefix(HUB_PREFIX))
    if name not in LABELLED:
        raise InputError(
            f"{name}: there is no such file, and it cannot be fetched by name. Give a folder "
            f"that holds a copy, or one of {', '.join([*LABELLED, *PRESETS])}."
        )
    path = cache_folder() / "data" / f"{name}.jsonl.gz"
    if not path.exists():
        _fetch(name, path)
    return path


def copy_in(folder: str | os.PathLike[str], name: str) -> Path | None:
    """Return the file of the set `name` in `folder` or one folder down, if there is one."""
    root = Path(folder).expanduser()
    places = [root, *sorted(root.glob("*/"))]
    paths = (place / f"{name}.jsonl{ending}" for place in places for ending in ("", ".gz"))
    return next((path for path in paths if path.is_file()), None)


def rows_checksum(rows: Iterable[Mapping[str, Any]]) -> str:
    """Return a digest of rows that ignores their order and their white space."""
    texts = (json.dumps(row, sort_keys=True, ensure_ascii=False) for row in rows)
    lines = sorted("".join(text.replace("\\n", "").split()) for text in texts)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]


def _fetch(name: str, path: Path) -> None:
    import pooch

    published = LABELLED[name]
    log.info("Fetching %s (%s).", name, published.credit)
    files = []
    for address, sha256 in published.files.items():
        try:
            files.append(Path(pooch.retrieve(address, sha256, path=path.parent / "downloads")))
        except (OSError, ValueError) as error:  # a request that failed, or a wrong checksum
            raise ModelError(
                f"Cannot fetch {name} from {address}: {str(error).rstrip('.')}. Check your "
                "connection, or give a folder that holds a copy."
            ) from error
    try:
        rows = list(published.convert(*files))
        if published.checksum and rows_checksum(rows) != published.checksum:
            raise ValueError("its rows do not have the expected checksum")
    except (ValueError, LookupError, TypeError) as error:
        for file in files:  # or else the next try would read the same files
            file.unlink()
        raise ModelError(
            f"{name}: what {', '.join(published.files)} sent is not the published set ({error}). "
            "Try again, or give a folder that holds a copy."
        ) from error
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress("".join(f"{json.dumps(r)}\n" for r in rows).encode()))
