from sumtrace.stats.overlap import jaccard


def test_the_papers_example():
    assert jaccard({0, 1, 3}, {1, 2, 3, 4}) == 0.4


def test_empty_sets():
    assert (jaccard(set(), set()), jaccard(set(), {1})) == (1, 0)
