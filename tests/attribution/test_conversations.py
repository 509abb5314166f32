import numpy as np
import pytest

from sumtrace import Method, Runtime
from sumtrace.attribution.attributor import Attributor
from sumtrace.types.attribution import Pairs

CALL = (
    "Ines: Morning, all. Let's start with the greenhouse order.",
    "Omar: The supplier wants twenty five Euro for each tray of seedlings.",
    "Ines: And what about the pots?",
    "Omar: Those are forty Euro for each tray.",
    "Ines: Hmm, okay.",
    "Ruth: I will phone the haulier tomorrow.",
    "Omar: Sure.",
    "Ines: The heating broke down again on Sunday and we lost half the basil.",
    "Ruth: If that keeps up I honestly can't see us staying in this building.",
    "Ines: Right. Anything else?",
    "Omar: I will phone the haulier tomorrow.",
    "Ruth: Then that's everything.",
)
ABSTRACT = "Relocation may be considered owing to unreliable facilities for the plants."
UNRELATED = (
    "Violinists adore moonlit concerts.",
    "The senate passed the defence budget after a long debate.",
    "Two climbers were rescued from the glacier.",
)


def attribute(summary, source=CALL, speakers=None, method="fast"):
    return Attributor(method, cache=False).attribute([Pairs(summary, source, speakers)])[0]


def test_an_amount_matches_however_it_is_written():
    found = attribute(("Each tray is €25.", "Each tray is €40."))
    assert found.scores.pairs.argmax(axis=1).tolist() == [1, 3]


def test_a_name_matches_that_speakers_own_words():
    found = attribute(("Ruth is to ring the haulier.", "Omar is to ring the haulier."))
    assert found.scores.pairs.argmax(axis=1).tolist() == [5, 10]


def test_speakers_given_apart_count_as_labels_do():
    speakers, said = zip(*(line.split(": ") for line in CALL), strict=True)
    summary = ("Ruth is to ring the haulier.",)
    assert (
        attribute(summary, said, speakers).scores.pairs == attribute(summary).scores.pairs
    ).all()


def test_fillers_and_transcription_marks_count_for_nothing():
    noisy = tuple(line.replace(" the ", " uh the {vocalsound} um [laughs] ") for line in CALL)
    summary = ("A heating failure killed much of the basil.",)
    assert attribute(summary, noisy).scores.pairs == pytest.approx(attribute(summary).scores.pairs)


def test_an_abstract_note_is_supported_and_sentences_from_nowhere_are_not():
    found = attribute((ABSTRACT, *UNRELATED))
    assert found.supported == (True, False, False, False)
    assert found.scores.pairs.sum(axis=1).min() > 0.99  # so each still has candidates


@pytest.mark.parametrize("precision", ["float16", "int8"])
def test_lower_precision_gives_nearly_the_same_support(precision):
    found = attribute((ABSTRACT,), method=Method(runtime=Runtime(precision=precision)))
    assert 0 < abs(found.scores.support - attribute((ABSTRACT,)).scores.support).max() < 0.15


def test_rotating_a_conversation_only_rotates_the_result():
    summary = (ABSTRACT, "Pots cost €40 a tray.")
    plain, turned = attribute(summary), attribute(summary, CALL[5:] + CALL[:5])
    assert (turned.scores.pairs == np.roll(plain.scores.pairs, -5, axis=1)).all()
    assert (turned.scores.support == plain.scores.support).all()


def test_prose_never_loads_the_encoder(monkeypatch):
    monkeypatch.setattr("sumtrace.attribution.methods.Encoder", None)
    prose = tuple(line.split(": ")[1] for line in CALL)
    assert not any(attribute(UNRELATED, prose).supported)
