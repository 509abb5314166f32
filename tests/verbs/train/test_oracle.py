from hypothesis import example, given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from sumtrace.verbs.train.oracle import greedy_oracle

SCORER = RougeScorer(["rouge1", "rouge2"])
# So few words that repeats, ties and bigrams across joins are the rule.
tokens = st.lists(st.sampled_from("abcde"), max_size=5)


def rouge(sentences, picks, reference):
    extract = " ".join(word for pick in sorted(picks) for word in sentences[pick])
    scores = SCORER.score(" ".join(reference), extract)
    return scores["rouge1"].fmeasure + scores["rouge2"].fmeasure


@settings(max_examples=200)
@given(st.lists(tokens, max_size=7), st.lists(st.sampled_from("abcd"), max_size=14))
@example([["a"], ["c"], ["b"]], list("acb"))
def test_picks_equal_a_plain_loop_over_rouge_score(sentences, reference):
    picks, best = [], 0
    while rest := [index for index in range(len(sentences)) if index not in picks]:
        pick = max(rest, key=lambda index: rouge(sentences, [*picks, index], reference))
        if (score := rouge(sentences, [*picks, pick], reference)) <= best:
            break
        picks, best = [*picks, pick], score
    oracle = greedy_oracle(sentences, reference)
    assert oracle.picks == tuple(picks)
    for index, alone in enumerate(oracle.alone):
        assert abs(alone - rouge(sentences, [index], reference)) < 1e-6
