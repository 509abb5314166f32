import pytest

import sumtrace
from sumtrace.text.languages import is_english, language_of, other_language

ENGLISH = [
    "The ferry to the island will not run on Monday because of the storm.",
    "Passengers can have their money back at the harbour office.",
    "A new timetable comes into force in the spring.",
]
GERMAN = [
    "Die Fähre zur Insel fällt am Montag wegen des Sturms aus.",
    "Fahrgäste bekommen ihr Geld im Hafenbüro zurück.",
    "Im Frühjahr tritt ein neuer Fahrplan in Kraft.",
]
JAPANESE = [
    "島へのフェリーは嵐のため月曜日は運休します。",
    "乗客は港の事務所で払い戻しを受けられます。",
]


@pytest.mark.parametrize(("texts", "code"), [(ENGLISH, "en"), (GERMAN, "de"), (JAPANESE, "ja")])
@pytest.mark.parametrize("noise", ["", "\0\x0b\x85\ud83d\ufffe <b> 🙂"])
def test_a_language_is_detected(texts, code, noise):
    assert language_of([*texts, noise]) == code
    assert is_english(texts) == (code == "en")


@pytest.mark.parametrize("text", ["", "Penicillin, amoxicillin.", "12 34 56 " * 30, "OK"])
def test_too_little_to_tell_passes_for_english(text):
    assert is_english([text])
    assert other_language([text], GERMAN) is None


def test_a_summary_of_a_sources_other_half_is_in_its_language():
    assert other_language(ENGLISH[:2], [*GERMAN * 9, *ENGLISH]) is None


def test_trace_detects_each_sources_language_unless_it_is_named():
    pairs = [(ENGLISH, ENGLISH[:1]), (GERMAN, GERMAN[1:2])]
    traces = sumtrace.Tracer("bigram").trace_many(pairs)
    assert [each.signature.language for each in traces] == ["en", "de"]
    named = sumtrace.trace(*pairs[1], method=sumtrace.Method("bigram", language="en"))
    assert named.signature.language == "en"


def test_trace_warns_of_a_translated_summary():
    (warning,) = sumtrace.trace(ENGLISH, GERMAN[:2], method="bigram").warnings
    assert "in another language (de) than its source (en)" in warning


def test_an_audit_leaves_out_translated_summaries_with_the_reason():
    summaries = {"same": ENGLISH[0], "translated": " ".join(GERMAN[:2])}
    audit = sumtrace.audit(
        [{"document_sentences": ENGLISH, "summaries": summaries}], method="bigram"
    )
    assert list(audit.systems) == ["same"]
    assert [(skip.system, skip.reason) for skip in audit.skipped] == [
        ("translated", "in another language (de) than its source (en)")
    ]


def test_an_audit_detects_its_corpus_language():
    rows = [{"document_sentences": GERMAN, "summaries": {"first": GERMAN[0]}}]
    assert sumtrace.audit(rows, method="bigram").signature.language == "de"
