from concurrent.futures import ThreadPoolExecutor

import onnxruntime
import pytest

import sumtrace

TURNS = [
    ("Noor", "The lease on the warehouse ends on October twenty-third."),
    ("Ivo", "The freight lift was stuck for fifty minutes."),
    ("Kit", "Our new logo is green."),
    ("Kit", "The printer wants it by spring."),
    ("Lena", "I will repaint the loading dock."),
]
TEXT = "\n".join(f"{speaker}: {words}" for speaker, words in TURNS)
SUMMARY = "The warehouse lease ends on October 23, and the freight lift was stuck for 15 minutes."
OTHER = "The loading dock will be repainted."


@pytest.fixture(scope="module")
def tracer():
    return sumtrace.Tracer(cache=False)


@pytest.mark.parametrize(
    "source",
    [
        TEXT,
        TEXT.splitlines(),
        TURNS,
        [{"speaker": speaker, "text": words} for speaker, words in TURNS],
        {f"chunk-{number}": words for number, (_, words) in enumerate(TURNS)},
    ],
)
def test_every_form_of_source_gives_phrases_marks_and_candidates(tracer, source):
    trace = tracer.trace(source, SUMMARY)
    (sentence,) = trace.summary
    assert [span.source for span in sentence.spans] == [0, 1]
    assert {0, 1} <= set(sentence.sources)
    assert sum(sentence.weights) == pytest.approx(1)
    assert [mark.text for mark in sentence.unmatched] == ["15 minutes"]
    assert {candidate.index for candidate in sentence.candidates[:2]} == {0, 1}
    assert sentence.support > 0.5
    for span in sentence.spans:
        origin = trace.source[span.source]
        assert origin.start <= span.source_start < span.source_end <= origin.end


def test_a_sentence_with_no_source_still_has_three_candidates(tracer):
    (sentence,) = tracer.trace(TEXT, "Astronomers photographed a distant spiral galaxy.").summary
    assert (sentence.sources, sentence.spans, len(sentence.candidates)) == ((), (), 3)


def test_batches_and_threads_give_what_single_calls_do(tracer):
    pairs = [(TEXT, SUMMARY), (TURNS[::-1], OTHER), (TEXT, OTHER)] * 4
    alone = [tracer.trace(*pair).position for pair in pairs]
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(lambda pair: tracer.trace(*pair), pairs))
    assert len(set(alone)) == 3
    for traces in (threaded, tracer.trace_many(iter(pairs))):
        assert [trace.position for trace in traces] == pytest.approx(alone, abs=1e-3)


def test_a_warm_tracer_opens_no_session(tracer, monkeypatch):
    tracer.trace(TEXT, [SUMMARY, OTHER, "Somebody mentioned colours."])
    monkeypatch.delattr(onnxruntime, "InferenceSession")
    assert tracer.trace(TURNS[2:], "The logo is to be green.").summary[0].sources


@pytest.mark.parametrize(("pair", "cause"), [((TEXT, " "), "nothing to trace"), ("ab", "a tuple")])
def test_a_bad_pair_is_named(tracer, pair, cause):
    with pytest.raises(sumtrace.InputError, match=rf"pairs\[1\].*{cause}"):
        tracer.trace_many([(TEXT, SUMMARY), pair])


def test_what_is_not_drawn_on(tracer):
    unused = tracer.trace(TEXT, SUMMARY).unused
    assert [(stretch.first, stretch.last) for stretch in unused.stretches] == [(2, 4)]
    assert unused.speakers == ("Kit", "Lena")
    report = f"# Notes\n\n## Lease\n\n{TURNS[0][1]}\n\n## Brand\n\n{TURNS[2][1]}\n"
    assert tracer.trace(report, TURNS[0][1]).unused.sections == ("Brand",)
