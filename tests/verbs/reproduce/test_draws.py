from collections import Counter

from sumtrace.types.text import Document
from sumtrace.verbs.reproduce.run import reproduce
from sumtrace.verbs.reproduce.samples import draw
from sumtrace.verbs.train.examples import quiet


def drawn(size, seed=0):
    documents = (Document(str(n), ("Text.",)) for n in range(1000))
    return [int(document.id) for document in draw("", documents, size, seed, quiet)]


def test_a_draw_is_seeded_even_and_nested():
    assert drawn(50) == drawn(50) == sorted(drawn(50)) != drawn(50, seed=1)
    assert set(drawn(20)) < set(drawn(50))
    assert drawn(2000) == list(range(1000))
    tenths = Counter(n // 100 for seed in range(20) for n in drawn(100, seed))
    assert all(150 < tenths[tenth] < 250 for tenth in range(10))


def test_each_number_of_sources_gets_an_equal_share_if_it_can_fill_one():
    counts = {1: 15, 2: 300, 3: 150, 4: 60, 5: 40, 6: 30, 7: 25, 8: 15, 9: 7}
    documents = [Document("", ("Text.",) * k) for k, n in counts.items() for _ in range(n)]
    found = Counter(len(each.sources) for each in draw("", documents, 157, 0, quiet, True))
    assert found == {k: min(n, 20) for k, n in counts.items()}


def test_a_hub_corpus_that_lists_one_publisher_first_is_drawn_from_whole(monkeypatch, tmp_path):
    streamed, asked = [], []

    def hub_rows(name, split):
        streamed.append(name)
        for n in range(200):
            text = f"{'Alpha' if n < 50 else 'Omega'} ran story {n}. It ended well."
            yield f"row {n}", {"article": text, "highlights": "It ended well."}

    def system(text):
        asked.append(text)
        return "It ended well."

    monkeypatch.setattr("sumtrace.reading.corpus.hub_rows", hub_rows)
    reproduce("rahimi", {"cnndm": None}, system, method="bigram", limit=20, out=tmp_path)
    publishers = Counter(text[:5] for text in asked[:20])
    assert publishers["Omega"] > publishers["Alpha"] > 0 and streamed == ["cnndm"]
