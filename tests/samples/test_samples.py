import runpy
from importlib.resources import files

from sumtrace.reading.corpus import read_corpus
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source


def test_the_sample_corpus_is_whole_and_marked_as_invented():
    documents = list(read_corpus(files("sumtrace") / "samples" / "sample.jsonl"))
    assert len(documents) == 32
    for document in documents:
        assert document.columns["invented"] == "True"
        assert 9 <= len(split_source(document).sentences) <= 14
        assert list(document.summaries) == ["front-loader", "well-read"]
        for text in (document.reference, *document.summaries.values()):
            assert len(split_summary(text).sentences) == 3


def test_the_calls_summaries_are_what_the_stand_in_gives(samples):
    prompts = runpy.run_path(str(samples / "standin.py"))
    documents = list(read_corpus(samples / "calls.jsonl"))
    assert len(documents) == 30
    for document in documents:
        assert document.columns["invented"] == "True"
        assert len(document.key_points) >= 6
        (transcript,) = document.sources
        assert document.summaries == {n: prompts[n](transcript) for n in ("brief", "thorough")}


def test_the_support_calls_summaries_are_what_the_script_gives(samples):
    prompts = runpy.run_path(str(samples / "notetaker.py"))
    documents = list(read_corpus(samples / "support.jsonl"))
    assert len(documents) == 24
    for document in documents:
        assert document.columns["invented"] == "True"
        assert not document.reference
        assert not document.key_points
        (transcript,) = document.sources
        names = "careful", "short", "hasty"
        assert document.summaries == {name: prompts[name](transcript) for name in names}
    assert sum(d.summaries["hasty"] != d.summaries["careful"] for d in documents) == 16
