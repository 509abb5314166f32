import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from sumtrace.types.attribution import Attribution, Scores
from sumtrace.verbs.validate.scores import row_scores


def test_row_scores_on_a_worked_example():
    scores, weights = np.array([[0.9, 0.3, 0.7, 0.2, 0.1]]), np.array([[0.5, 0, 0.5, 0, 0]])
    truth = np.array([False, True, True, True, False])
    found = row_scores(Attribution(Scores(scores), weights, (None,)), truth)
    ndcg = ndcg_score([truth], np.where(weights, scores, 0))
    assert found == pytest.approx({"precision": 0.5, "recall": 1 / 3, "f1": 0.4, "ndcg": ndcg})
