import pytest

from sumtrace.attribution.left_out import left_out_speakers

SPEAKERS = ["Ada Kern", "Speaker 2", "Will Kern", "Speaker 3", "Ada Kern", None]


@pytest.mark.parametrize(
    ("summary", "used", "left_out"),
    [
        ("The fare rises.", [4], (1, 2, 3)),
        ("Ada's idea won.", [1], (2, 3)),
        ("Speaker 3 and Will agreed.", [], (0, 1)),
        ("A speaker named Kern will bring 2 cakes.", [5], (0, 1, 2, 3)),
    ],
)
def test_a_speaker_who_is_drawn_on_or_named_is_not_left_out(summary, used, left_out):
    assert left_out_speakers(SPEAKERS, [summary], used) == left_out
