from hypothesis import given
from hypothesis import strategies as st

from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document
from sumtrace.verbs.swap.designs import divided, joined, rotations, section_starts


def source(text):
    return split_source(Document("d", (text,)))


@given(st.integers(2, 12))
def test_each_piece_takes_each_slot_once(slots):
    orders = rotations(slots)
    for line in (*orders, *zip(*orders, strict=True)):
        assert sorted(line) == list(range(slots))


@given(st.lists(st.sampled_from([" ", "\n\n", "\n- ", "\r\n\r\n  "]), min_size=2), st.data())
def test_dividing_and_joining_lose_no_text(gaps, data):
    whole = source(
        "".join(f"{gap}The café 🙂 has {n} tables." for n, gap in enumerate([*gaps, "\n\n"]))
    )
    count = data.draw(st.integers(2, len(whole.sentences)))
    pieces = divided(whole, range(1, len(whole.sentences)), count)
    again = joined(pieces)
    assert len(pieces) == count
    assert all(piece.sentences for piece in pieces)
    assert again.texts == whole.texts
    assert again.text.split() == whole.text.split()
    assert all(again.text[s.start : s.end] == s.text for s in again.sentences)


def test_sections_keep_their_headings_and_short_ones_merge():
    bodies = {"Scope": 1, "Terms": 1, "Fees": 4, "Notice": 4}
    whole = source("\n\n".join(f"## {h}\n\n" + "It applies here. " * n for h, n in bodies.items()))
    pieces = divided(whole, section_starts(whole), 3)
    assert [piece.text.splitlines()[0] for piece in pieces] == ["## Scope", "## Fees", "## Notice"]
