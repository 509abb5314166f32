"""Public data sets by name: from a folder of copies, or else from their publishers."""

import gzip
import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit
from zipfile import BadZipFile

from sumtrace.errors import InputError, ModelError
from sumtrace.reading.datasets import labelled as published_labels
from sumtrace.reading.datasets import meetings as published_meetings
from sumtrace.reading.datasets.presets import HUB_PREFIX, PRESETS
from sumtrace.store.atomic import replacing
from sumtrace.store.cache import cache_folder

_GITHUB = "https://raw.githubusercontent.com"
_SOURCESUM = f"{_GITHUB}/suhara/sourcesum/8451d6b824a28dfb6dc3587a4133787c2f5f3bd3/data"
_QAGS = f"{_GITHUB}/W4ngatang/qags/07449840cc46a1980b4623644cff726b4fa4a371/data"
_CONTRACTNLI = f"{_GITHUB}/stanfordnlp/contract-nli/eced6528dd3c1d14d73f9a87df8f7bdbc03126f9"
_EDINBURGH = "https://groups.inf.ed.ac.uk/ami"
_SCISUMM = f"{_GITHUB}/WING-NUS/scisumm-corpus/6646c913dae5dd3876fb3a0f4b5580ce3710e7dd/data"

# The archives' SHA-256 are as several other projects record them. The publishers give none.
_AMI = {
    f"{_EDINBURGH}/AMICorpusAnnotations/ami_public_manual_1.6.2.zip": (
        "b56e5babb2496b8795deeeda7e71178d7fbc9963f94276cf2a3f4b56ebbc9f9d"
    )
}
_ICSI = {
    f"{_EDINBURGH}/ICSICorpusAnnotations/ICSI_plus_NXT.zip": (
        "e4ab79a8b638bdd29121d744c452c680fe23791e406ffe5125e2f5b118923439"
    )
}
_CONTRACTS = {
    f"{_CONTRACTNLI}/resources/contract-nli.zip": (
        "e03fc77bbf8b53e2976a250e81d8a294bc3d5e5fb014521e477dee9340d6287b"
    )
}

# Each split, as a pattern that its documents' ids begin with
_AMI_DEV = "ES2003|ES2011|IS1008|TS3004|TS3006"
_AMI_TRAIN = f"(?!{_AMI_DEV}|ES2004|ES2014|IS1009|TS3003|TS3007|TS3012c)(ES|IS|TS)"
_ICSI_DEV = "Bed0(08|15)|Bmr0(10|16|26)|Bro0(08|16|24)"
_ICSI_TRAIN = (
    "Bdb001|Bed0(0[2356]|1[0-47])|Bmr0(0[3679]|1[1-58]|2[03457])|Bro0(0[3457]|1[0-479]|2[1235-8])"
    "|Buw001"
)
# CL-SciSumm's files are fetched one by one, since all but 2 MB of its 911 is of no use here.
_PAPERS_DEV = "C10-1045 D10-1058 H89-2014 N01-1011 P00-1025 P98-1046 W06-3909 X96-1048"
_PAPERS_TRAIN = (
    "C00-2123 C02-1025 C04-1089 C08-1098 C90-2039 C94-2154 C98-1097 D09-1023 D10-1083 E03-1020 "
    "E09-2008 H05-1115 I05-5011 J00-3003 J96-3004 J98-2005 N04-1038 N06-2049 N09-1001 N09-1025 "
    "P05-1004 P05-1053 P06-2124 P07-1040 P98-1081 P98-2143 W03-0410 W04-0213 W08-2222 W09-0621 "
    "W11-0815 W95-0104"
)
_LABELS, _OLDER_LABELS = ".ann.txt", ".annv3.txt"  # it names its files of labels in both ways
_CONVERTED = "converted-2"  # a new folder whenever a converter's rows change
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Published:
    """Where a labelled set comes from, and how to know that it arrived whole."""

    credit: str
    files: Mapping[str, str | None]  # each address, and its file's SHA-256 where that is known
    convert: Callable[..., published_labels.Rows]  # takes those files, in order
    checksum: str | None = None  # of the converted rows, as `rows_checksum` gives it
    claims: int | None = None  # in the copy that was measured on, where the rows have no checksum


def _sourcesum(name: str, checksum: str) -> Published:
    credit = "Suhara and Alikaniotis 2024, Apache-2.0"
    files = {f"{_SOURCESUM}/{name}.json": None}
    return Published(credit, files, published_labels.sourcesum, checksum)


def _ami(split: str, claims: int) -> Published:
    convert = partial(published_meetings.meetings, split=split)
    return Published("Carletta et al. 2005, CC BY 4.0", _AMI, convert, claims=claims)


def _icsi(split: str, claims: int) -> Published:
    convert = partial(published_meetings.meetings, split=split)
    return Published("Janin et al. 2003, CC BY 4.0", _ICSI, convert, claims=claims)


def _clscisumm(papers: str, claims: int) -> Published:
    files = dict.fromkeys(
        f"{_SCISUMM}/Training-Set-2018/{paper}/{file}"
        for paper in papers.split()
        for file in (f"Reference_XML/{paper}.xml", f"annotation/{paper}{_LABELS}")
    )
    return Published("CL-SciSumm, CC BY 4.0", files, published_labels.clscisumm, claims=claims)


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
        "Koreeda and Manning 2021, CC BY 4.0", _CONTRACTS, published_labels.contractnli, claims=519
    ),
    "ami_train": _ami(_AMI_TRAIN, 1731),
    "ami_dev": _ami(_AMI_DEV, 350),
    "icsi_train": _icsi(_ICSI_TRAIN, 997),
    "icsi_dev": _icsi(_ICSI_DEV, 165),
    "clscisumm_train": _clscisumm(_PAPERS_TRAIN, 633),
    "clscisumm_dev": _clscisumm(_PAPERS_DEV, 120),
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
    path = cache_folder() / "data" / _CONVERTED / f"{name}.jsonl.gz"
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


def _download(address: str, sha256: str | None, file: Path) -> None:
    import pooch

    # Edinburgh's server is reported to refuse a request that names no page of its own.
    downloader = pooch.HTTPDownloader(headers={"Referer": urljoin(address, ".")})
    try:
        pooch.retrieve(address, sha256, file.name, file.parent, downloader=downloader)
    except OSError:
        if not address.endswith(_LABELS):
            raise
        _download(address.removesuffix(_LABELS) + _OLDER_LABELS, sha256, file)


def _fetch(name: str, path: Path) -> None:
    published = LABELLED[name]
    log.info("Fetching %s (%s).", name, published.credit)
    files = []
    for address, sha256 in published.files.items():
        files.append(cache_folder() / "data" / "downloads" / address.rpartition("/")[2])
        try:
            _download(address, sha256, files[-1])
        except (OSError, ValueError) as error:  # a request that failed, or a wrong checksum
            raise ModelError(
                f"Cannot fetch {name} from {address}: {str(error).rstrip('.')}. Check your "
                f"connection, or download it yourself to {files[-1]}."
            ) from error
    try:
        rows = list(published.convert(*files))
        if not rows:
            raise ValueError("it has no rows")
        if published.checksum and rows_checksum(rows) != published.checksum:
            raise ValueError("its rows do not have the expected checksum")
    except (ValueError, LookupError, TypeError, SyntaxError, BadZipFile) as error:
        for file in files:  # or else the next try would read the same files
            file.unlink()
        raise ModelError(
            f"{name}: what {urlsplit(address).netloc} sent is not the published set ({error}). "
            "Try again, or give a folder that holds a copy."
        ) from error
    claims = sum(len(row.get("claims", ())) for row in rows)
    if published.claims not in (None, claims):
        log.warning(
            "%s has %d claims, where the copy behind the documented figures has %d.",
            *(name, claims, published.claims),
        )
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress("".join(f"{json.dumps(r)}\n" for r in rows).encode()))
