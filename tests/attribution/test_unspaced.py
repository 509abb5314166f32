import numpy as np
import pytest

from sumtrace.attribution.unspaced import most_support
from sumtrace.types.attribution import Pairs

CHINESE = ("老城区的图书馆将在明年春天重新开放。", "附近居民担心停车位不够。")
JAPANESE = (
    "旧市街の図書館は来年の春に再開します。",
    "近くの住民は駐車場が足りないと心配しています。",
)


def most(sentence, source):
    return most_support(Pairs((sentence,), source), np.ones((1, len(source))))[0]


@pytest.mark.parametrize(
    ("source", "related", "unrelated"),
    [
        (CHINESE, "老城区图书馆明年春季重开。", "昨天的足球比赛因为下雨取消了。"),
        (JAPANESE, "住民は駐車場の不足を懸念しています。", "猫は一日の大半を寝て過ごしています。"),
    ],
)
def test_only_a_related_sentence_may_be_supported(source, related, unrelated):
    assert most(unrelated, source) < -2 < 2 < most(related, source)


def test_a_translation_is_not_judged():
    assert most("图书馆明年重开。", ("The library reopens next year.",)) == np.inf
    assert most("The library reopens next year.", CHINESE) == np.inf
