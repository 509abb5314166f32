"""The files that sumtrace wrote in a run's folder beside the run, so that they go when it does."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

LIST = ".written"  # a line for each file: its path in the folder, and its digest
log = logging.getLogger(__name__)


def note_written(folder: Path, paths: Iterable[Path]) -> None:
    """List those of `paths` that are files inside the run's `folder`."""
    folder = folder.resolve()
    inside = (p for p in map(Path.resolve, paths) if p.is_relative_to(folder) and p.is_file())
    if lines := [
        json.dumps([path.relative_to(folder).as_posix(), _digest(path)]) for path in inside
    ]:
        with (folder / LIST).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)


def remove_written(folder: Path, unlisted: Iterable[Path]) -> None:
    """Remove the listed files, but none that was changed since, and then the `unlisted` ones."""
    folder = folder.resolve()
    digests = {path.resolve(): None for path in unlisted} | dict(_listed(folder))
    for path, digest in digests.items():
        if not (path.is_relative_to(folder) and path.is_file()):
            continue
        if digest in (None, _digest(path)):
            path.unlink()
            with suppress(OSError):  # it holds other files, as the run's own folder does
                path.parent.rmdir()
        else:
            log.warning("%s was changed after the earlier run wrote it, so it stays.", path.name)
    (folder / LIST).unlink(missing_ok=True)


def _listed(folder: Path) -> Iterator[tuple[Path, str]]:
    for line in (folder / LIST).read_bytes().splitlines() if (folder / LIST).exists() else ():
        with suppress(ValueError, TypeError):  # a line that a kill cut short
            name, digest = json.loads(line)
            yield (folder / name).resolve(), str(digest)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
