"""The batched path against a plain one: torch, a sentence at a time, and loops."""

import math
from functools import partial

import numpy as np
import pytest

from sumtrace.attribution.calibration import fast_weights
from sumtrace.attribution.features import features, rarity
from sumtrace.attribution.matches import match
from sumtrace.backends.encoder import Encoder
from sumtrace.types.attribution import Pairs
from sumtrace.types.settings import Runtime

SOURCE = (
    "The orchard lost 40 trees in the storm.",
    "Its owners will replant with pears.",
    "The storm also tore the roof from a barn near the orchard.",
    "Nobody was hurt.",
)
SUMMARY = ("A storm felled 40 trees, to be replaced with pears.", "The barn lost its roof.")
WEIGHTS = fast_weights("en")
weigh = partial(rarity, first_word=WEIGHTS.first_word)


@pytest.fixture(scope="module")
def plain_encode():
    transformers = pytest.importorskip("transformers")
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name)

    def encode(text):
        given = tokenizer(text, return_tensors="pt")
        vectors = model(**given, output_hidden_states=True).hidden_states[WEIGHTS.layers][0]
        ids = given.input_ids[0].tolist()
        weights = [0, *weigh(np.array(ids[1:-1])), 0]
        return ids, [v / np.linalg.norm(v) for v in vectors.detach().numpy()], weights

    return encode


def plain_cover(found, weights):
    """`found` is a list of tokens, each with its match in every source sentence."""
    sentences = range(len(found[0]))

    def mean(of_token):
        return np.average([of_token(t, row) for t, row in enumerate(found)], weights=weights)

    def adds(i, taken):
        return mean(lambda _, row: max(row[i] - max((row[k] for k in taken), default=0), 0))

    cover = [adds(i, []) for i in sentences]
    credit = [
        mean(lambda _, row, i=i: max(row) * row[i] ** 3 / (sum(x**3 for x in row) + 1e-6))
        for i in sentences
    ]
    gain, taken = [0] * len(cover), []
    for _ in range(4):
        best = max(sentences, key=lambda i: round(adds(i, taken), 5))
        gain[best] += adds(best, taken)
        taken.append(best)
    rooted = {
        "alone": [adds(i, [k for k in sentences if k != i]) for i in sentences],
        "credit": credit,
        "beyond best": [cover[i] if i == taken[0] else adds(i, taken[:1]) for i in sentences],
        "gain": gain,
    }
    return {name: np.sqrt(np.array(values) + 1e-3) for name, values in rooted.items()} | {
        "cover": cover,
        "behind": np.array(cover) - max(cover),
        "ratio": np.array(cover) / (max(cover) + 1e-6),
        "credit ratio": np.array(credit) / (max(credit) + 1e-6),
        "total": mean(lambda _, row: max(row)),
        "best": max(cover),
    }


def plain_features(sentence, source):
    (ids, vectors, weights), n = sentence, len(source)
    same = [[float(token in other) for other, *_ in source] for token in ids]
    telling = [math.log((n + 1) / (sum(row) + 0.5)) / math.log(2 * n + 2) for row in same]
    local = [weight * (0.25 + tells) for weight, tells in zip(weights, telling, strict=True)]
    soft = [[max(max(v @ u for u in us) - 0.3, 0) / 0.7 for _, us, _ in source] for v in vectors]
    bigrams = [
        [
            float(any(other[k : k + 2] == ids[t : t + 2] for k in range(len(other))))
            for other, *_ in source
        ]
        for t in range(len(ids) - 1)
    ]
    pair_weights = [math.sqrt(weights[t] * weights[t + 1]) for t in range(len(ids) - 1)]
    known = {}
    channels = {"meaning": (soft, local), "word": (same, local), "bigram": (bigrams, pair_weights)}
    for channel, given in channels.items():
        known |= {f"{channel} {name}": value for name, value in plain_cover(*given).items()}

    def pooled(vectors, weights):
        mean = np.average(vectors, axis=0, weights=weights)
        return mean / np.linalg.norm(mean)

    reverse = [
        np.average([max(v @ u for v in vectors) for u in us], weights=w) for _, us, w in source
    ]
    cosine = [pooled(vectors, weights) @ pooled(us, w) for _, us, w in source]
    for name, values in {"reverse": np.array(reverse), "cosine": np.array(cosine)}.items():
        known |= {name: values, f"{name} behind": values - max(values), f"{name} best": max(values)}
    cover = known["meaning cover"]
    return known | {
        "rank": [math.log(1 + sum(other > own for other in cover)) for own in cover],
        "source tokens": [math.log(len(other)) for other, *_ in source],
        "summary tokens": math.log(len(ids)),
        "sentences": math.log(n),
        "short source": 1 / n,
    }


def test_the_fast_path_equals_the_plain_one(plain_encode):
    encoder = Encoder(WEIGHTS.model, WEIGHTS.layers, Runtime())
    fast = features(next(match([Pairs(SUMMARY, SOURCE)], encoder, weigh))).pairs
    logits, model = WEIGHTS.pairs.logits(fast), WEIGHTS.pairs
    for j, sentence in enumerate(SUMMARY):
        plain = plain_features(plain_encode(sentence), [plain_encode(text) for text in SOURCE])
        plain = {name: np.broadcast_to(value, len(SOURCE)) for name, value in plain.items()}
        assert plain.keys() == fast.keys()
        for name, value in plain.items():
            assert fast[name][j] == pytest.approx(value, abs=1e-4), name
        gates = [1, *(plain[gate] for gate in model.gates)]
        terms = [
            slope * gate * plain[name]
            for name, slopes in model.slopes.items()
            for slope, gate in zip(slopes, gates, strict=True)
        ]
        assert logits[j] == pytest.approx(model.intercept + sum(terms), abs=1e-3)
