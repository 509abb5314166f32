import json
import sys

import pytest

from sumtrace.errors import InputError, ModelError
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.presets import PRESETS
from sumtrace.types.reading import Reading
from sumtrace.types.text import Document


@pytest.fixture
def local_hub(tmp_path, monkeypatch):
    """`datasets` takes a folder named OWNER/NAME for that data set, so no network is needed."""
    datasets = pytest.importorskip("datasets")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")

    def publish(preset):
        folder = tmp_path / preset.repository
        folder.mkdir(parents=True)
        row = {preset.document: "A. ||||| B.", preset.reference: "Gist."}
        (folder / "test.jsonl").write_text(json.dumps(row))
        files = "  data_files:\n  - split: test\n    path: test.jsonl\n"
        config = f"configs:\n- config_name: '{preset.config or 'default'}'\n{files}"
        (folder / "README.md").write_text(f"---\n{config}---\n")

    return publish


@pytest.mark.parametrize("name", PRESETS)
def test_a_corpus_loads_by_either_of_its_names(local_hub, name):
    local_hub(PRESETS[name])
    for spelling in (name, PRESETS[name].repository):
        assert list(read_corpus(f"hf/{spelling}")) == [Document("0", ("A.", "B."), "Gist.")]


def test_a_missing_split(local_hub):
    local_hub(PRESETS["xsum"])
    with pytest.raises(ModelError, match="dev split of EdinburghNLP/xsum"):
        list(read_corpus("hf/xsum", Reading(split="dev")))


def test_an_unknown_name_lists_the_known_ones(local_hub):
    with pytest.raises(InputError, match="cnndm, xsum"):
        list(read_corpus("hf/bbc"))


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(InputError, match="datasets extra"):
        list(read_corpus("hf/xsum"))
