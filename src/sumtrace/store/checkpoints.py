"""A trained summarizer on disk: a folder with model.json and model.safetensors."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors.numpy import load, save

from sumtrace.errors import InputError
from sumtrace.store.atomic import replacing, write_text
from sumtrace.types.training import Trained

FORMAT = 1
DESCRIPTION, WEIGHTS = "model.json", "model.safetensors"

Weights = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Checkpoint:
    about: Trained
    weights: Weights

    @property
    def identity(self) -> str:
        """A digest of all that decides its scores."""
        return _seal(self.about.model_dump(include={"architecture", "prior"}), save(self.weights))


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse now what would otherwise be refused after hours of training."""
    if not overwrite and any((folder / name).exists() for name in (DESCRIPTION, WEIGHTS)):
        raise InputError(f"{folder}: it holds a model. Choose another folder, or pass --overwrite.")
    probe = folder / ".writable"
    write_text(probe, "")
    probe.unlink()


def save_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    weights, about = save(checkpoint.weights), checkpoint.about.model_dump(mode="json")
    header = {"format": FORMAT, "sha256": _seal(about["architecture"], weights)}
    with replacing(folder / DESCRIPTION) as description, replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(weights)
        description.write_text(json.dumps(header | about, indent=1) + "\n", encoding="utf-8")


def load_checkpoint(path: Path) -> Checkpoint:
    """Read the checkpoint in a folder, which `path` may name by either of its files."""
    folder = path.parent if path.name in (DESCRIPTION, WEIGHTS) else path
    try:
        description, weights = (folder / DESCRIPTION).read_bytes(), (folder / WEIGHTS).read_bytes()
    except OSError as error:
        raise InputError(
            f"{path}: cannot read a checkpoint there ({error.strerror}: {error.filename}). "
            "Give a folder that `sumtrace train --out` wrote."
        ) from error
    try:
        about = json.loads(description)
        newer = about["format"] > FORMAT
        if not newer and about["sha256"] == _seal(about["architecture"], weights):
            return Checkpoint(Trained.model_validate(about), load(weights))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder / DESCRIPTION}: it is damaged, or not a sumtrace checkpoint. "
            "Copy it again, or train again."
        ) from error
    if newer:
        raise InputError(
            f"{folder}: this checkpoint has format {about['format']}, and this sumtrace reads up "
            f"to {FORMAT}. Upgrade sumtrace."
        )
    raise InputError(
        f"{folder}: the checkpoint is damaged: {WEIGHTS} is not the file that {DESCRIPTION} "
        "describes. Copy both again, or train again."
    )


def _seal(architecture: object, weights: bytes) -> str:
    """Return a digest of both. A saved one leaves out the prior, which can be edited by hand."""
    return hashlib.sha256(json.dumps(architecture, sort_keys=True).encode() + weights).hexdigest()
