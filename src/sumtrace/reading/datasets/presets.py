"""The paper's six corpora: their columns, and loading them by name."""

from collections.abc import Iterator
from typing import NamedTuple

from sumtrace.errors import InputError, ModelError, missing_extra
from sumtrace.reading.tables.records import Located

HUB_PREFIX = "hf/"


class HubCorpus(NamedTuple):
    repository: str
    config: str | None
    document: str
    reference: str


PRESETS = {
    "cnndm": HubCorpus("abisee/cnn_dailymail", "3.0.0", "article", "highlights"),
    "xsum": HubCorpus("EdinburghNLP/xsum", None, "document", "summary"),
    "samsum": HubCorpus("knkarthick/samsum", None, "dialogue", "summary"),
    "arxiv": HubCorpus("ccdv/arxiv-summarization", None, "article", "abstract"),
    "govreport": HubCorpus("ccdv/govreport-summarization", None, "report", "summary"),
    "multinews": HubCorpus("Awesome075/multi_news_parquet", None, "document", "summary"),
}


def preset_named(name: str) -> str | None:
    """Return the preset that `name` stands for, by its own name or its repository's."""
    wanted = _squeezed(name)
    for key, preset in PRESETS.items():
        repository = preset.repository
        if wanted in (key, _squeezed(repository), _squeezed(repository.partition("/")[2])):
            return key
    return None


def hub_rows(name: str, split: str) -> Iterator[Located]:
    """Stream from huggingface.co. `name` is a preset, OWNER/NAME or OWNER/NAME:CONFIG."""
    try:
        from datasets import load_dataset
    except ImportError as error:
        raise InputError(missing_extra(f"Loading {HUB_PREFIX}{name}", "datasets")) from error
    repository, _, chosen = name.partition(":")
    config = chosen or None
    if key := preset_named(repository):
        repository, config = PRESETS[key].repository, config or PRESETS[key].config
    elif "/" not in repository:
        raise InputError(
            f"{HUB_PREFIX}{name}: there is no such file or corpus. After {HUB_PREFIX} give one of "
            f"{', '.join(PRESETS)}, or a data set's OWNER/NAME."
        )
    try:
        for number, row in enumerate(load_dataset(repository, config, split=split, streaming=True)):
            yield f"{HUB_PREFIX}{name}, row {number + 1}", row
    except Exception as error:  # `datasets` raises its HTTP and file libraries' errors too
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Cannot load the {split} split of {repository}: {cause} Check the name, --split and "
            "your connection to huggingface.co, or download it and give the file."
        ) from error


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
