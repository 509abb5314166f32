"""Model files, from huggingface.co at a recorded revision or from a folder."""

import errno
from dataclasses import dataclass
from pathlib import Path

from sumtrace.backends.libraries import first_line
from sumtrace.errors import ModelError
from sumtrace.store.cache import digest

# The revisions that the shipped weights were fitted with and the documented figures measured on.
_PINNED = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "cross-encoder/stsb-roberta-base": "d576534b67143e2c70ee9966d7fdbf5835728d13",
    "cross-encoder/stsb-distilroberta-base": "6b71347df6e2b34246b53e06d6bce70ef67de368",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
}
_DISK_FAULTS = (errno.EACCES, errno.EROFS, errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Model:
    """A model at one revision. A folder's revision is a digest of its files' sizes and times."""

    name: str
    revision: str
    folder: Path | None = None

    def find(self, filename: str) -> Path | None:
        """Return one of the model's files, or None if it has no such file."""
        if self.folder is None:
            return _fetch(self.name, self.revision, filename)
        path = self.folder / filename
        return path if path.is_file() else None

    def file(self, filename: str) -> Path:
        path = self.find(filename)
        if path is None:
            raise ModelError(f"The model {self.name} has no {filename}. Choose another model.")
        return path


def locate(spec: str) -> Model:
    """Find the model that `spec` names: a folder, NAME or NAME@REVISION."""
    folder = Path(spec).expanduser()
    if folder.is_dir():
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return Model(folder.resolve().name, digest(stamps).hex(), folder)
    name, _, revision = spec.partition("@")
    if not revision and name in _PINNED:
        return Model(name, _PINNED[name])
    config = _fetch(name, revision or "main", "config.json")
    if config is None:
        raise ModelError(f"The model {name} was not found, or has no config.json. Check the name.")
    return Model(name, config.parent.name)  # the hub's cache names each snapshot by its commit


def bertscore_layer(model: Model) -> int | None:
    """Return the layer that Zhang et al. chose for `model`, or None for its last."""
    return 17 if model.name.endswith("roberta-large") else None


def _fetch(name: str, revision: str, filename: str) -> Path | None:
    """Ask the network only about a file that the local copy knows nothing of."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import GatedRepoError

    try:
        known = try_to_load_from_cache(name, filename, revision=revision)
        if known is not None:
            return Path(known) if isinstance(known, str) else None
        return _download(name, revision, filename)
    except GatedRepoError as error:
        raise ModelError(
            f"The model {name} is gated. Accept its terms at https://huggingface.co/{name}, then "
            "log in with `hf auth login` or set HF_TOKEN."
        ) from error
    except Exception as error:  # the hub client raises its HTTP library's errors too
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            raise ModelError(
                f"Cannot save the model {name} ({error}). Set HF_HOME to a folder that has room "
                "and that you may write in."
            ) from error
        raise ModelError(
            f"Cannot load the model {name} ({filename}): {first_line(error)} Check the name and "
            "your connection to huggingface.co, or give a folder that holds the model. A private "
            "model needs HF_TOKEN."
        ) from error


def _download(name: str, revision: str, filename: str) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    try:
        return Path(hf_hub_download(name, filename, revision=revision))
    except LocalEntryNotFoundError as error:
        # A mirror of the hub may answer a bare 404, which the client takes for being offline.
        if getattr(getattr(error.__cause__, "response", None), "status_code", None) == 404:
            return None
        raise
    except EntryNotFoundError:
        return None
