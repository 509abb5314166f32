import pytest

import sumtrace

SENTENCES = ["The pier is rotten.", "Thanks for coming along.", "Repairs start in May."]


@pytest.mark.parametrize("nothing", ["N/A", "Nothing to report.", "None"])
def test_a_piece_with_nothing_to_tell_does_not_lose_its_document(nothing):
    rows = [{"document_sentences": SENTENCES, "summaries": {"first": SENTENCES[0]}}]
    audit = sumtrace.audit(
        rows, key_points=lambda text: nothing if "Thanks" in text else text, method="bigram"
    )
    assert not audit.skipped
    assert audit.systems["first"].key_points.points == 2
