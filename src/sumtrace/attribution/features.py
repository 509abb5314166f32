"""What the calibrated methods know about a pair. Nothing here depends on where the ring begins."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.calibration import Named
from sumtrace.attribution.cover import TINY, against_best, cover, root, shares_of
from sumtrace.attribution.lexicon import Sentences
from sumtrace.attribution.matches import likeness, match, pooled
from sumtrace.attribution.ring import Ring, around, turned, widened
from sumtrace.backends.static import unit
from sumtrace.types.base import Floats

_RARITY_BANDS = {"common": (0.01, 0.7), "middling": (0.7, 0.85), "rare": (0.85, 1)}


@dataclass(frozen=True, slots=True)
class Features:
    pairs: Named  # each broadcasts to (summary, source)
    rows: Named  # each broadcasts to (summary, 1); for whether a sentence has any source


def features(summary: Sentences, ring: Ring) -> Features:
    """Describe each pair: its matches, rivals, speaker and neighbours, and its kind of text."""
    found, n = match(summary, ring.sentences), len(ring.sentences)
    postings = found.stem.sum(axis=1)
    idf = _idf(postings, n)
    shares = shares_of(summary.rarity * idf, summary.owner)
    bigram_shares = shares_of(summary.bigrams.rarity, summary.bigrams.owner)
    letter_idf = _idf(found.letters.sum(axis=1), n)
    letter_shares = shares_of(summary.letters.rarity * letter_idf, summary.letters.owner)
    names = likeness(ring.speakers, summary)[:, summary.kinds] == 1

    known = (
        cover("meaning", found.meaning, shares, summary.owner)
        | cover("stem", found.stem, shares, summary.owner)
        | cover("letters", found.letters, letter_shares, summary.letters.owner)
        | cover("bigram", found.bigram, bigram_shares, summary.bigrams.owner)
        | against_best("reverse", found.reverse)
        | against_best("overlap", _overlap(summary, ring, found.letters))
        | against_best("rare", shares_of(summary.rarity**6 * idf, summary.owner) @ found.meaning**2)
        | against_best("plain", shares_of(summary.rarity, summary.owner) @ found.meaning)
        | {"number": root((shares * summary.numeric[summary.kinds]) @ found.stem)}
        | _topic(unit(pooled(summary, summary.rarity**2 * idf)), ring)
        | _speakers(np.maximum.reduceat(names, summary.starts, axis=1), ring)
        | _sizes(summary, ring)
    )
    known |= _rivals(known["meaning cover"] + (known["cosine"] + known["bigram cover"]) / 2, ring)
    if len(ring.kinds) > n:
        known |= {
            name: value[:, ring.kinds] for name, value in known.items() if value.shape[1] == n
        }
    known |= _neighbours(known["near"], known["question"])
    known |= _windows(found.meaning[:, ring.kinds], shares)

    held = np.maximum(found.meaning.max(axis=1), names.any(axis=0))
    rows = {name: value[:, :1] for name, value in known.items() if _is_of_a_row(name)}
    rows["standout best"] = known["standout"].max(axis=1, keepdims=True)
    rows["vocabulary"] = np.full((1, 1), np.log(min(len(ring.sentences.stems), 3000)))
    return Features(known, rows | _words_held(summary, held, postings))


def _idf(postings: Floats, sentences: int) -> Floats:
    """Weigh down what is all over this source, as it says little about which sentence was used."""
    idf: Floats = np.log((sentences + 1) / (postings + 0.5)) / np.float32(np.log(2 * sentences + 2))
    return idf + 0.1


def _is_of_a_row(name: str) -> bool:
    own = ("topical", "contenders", "summary", "sentences", "dialogue", "usual")
    return name.startswith(own) or (name.endswith(("best", "total")) and "beyond" not in name)


def _overlap(summary: Sentences, ring: Ring, held: Floats) -> Floats:
    """Return the letters that two sentences share, over the geometric mean of their lengths."""
    ours, theirs = summary.letters, ring.sentences.letters
    sizes = np.bincount(ours.owner, ours.rarity)[:, None] / (
        np.bincount(theirs.owner, theirs.rarity) + 1
    )
    shared = shares_of(ours.rarity, ours.owner) @ held
    return np.minimum(shared * np.sqrt(sizes, dtype=np.float32), 1)


def _topic(means: Floats, ring: Ring) -> Named:
    """Compare mean vectors, also without the direction that the whole source shares."""
    cosine, central = means @ ring.means.T, ring.means @ ring.centre
    topical = (means @ ring.centre)[:, None]
    particular = (cosine - topical * central) / np.sqrt((1.05 - topical**2) * (1.05 - central**2))
    return (
        against_best("cosine", cosine)
        | against_best("particular", particular)
        | against_best("central", central[None])
        | {"topical": topical}
    )


def _speakers(named: Floats, ring: Ring) -> Named:
    """Tell how fully each source sentence's speaker is named, from (names' words, summary)."""
    speakers = ring.speakers
    share = (shares_of(speakers.rarity, speakers.owner) @ named[speakers.kinds]).T
    own = share[:, ring.speaker].max(axis=1)
    return {
        "speaker named": own,
        "speaker's I": own * ring.first_person,
        "speaker best": share.max(axis=1, keepdims=True),
    }


def _sizes(summary: Sentences, ring: Ring) -> Named:
    source = ring.sentences
    known: Named = {"question": ring.question[None]}
    for name, side, shape in [("source", source, (1, -1)), ("summary", summary, (-1, 1))]:
        content = np.add.reduceat(side.rarity, side.starts)
        known[f"{name} words"] = np.log1p(np.minimum(side.lengths, 80)).reshape(shape)
        known[f"{name} content"] = np.log1p(np.minimum(content, 30)).reshape(shape)
    whole = {
        "sentences": np.log(min(len(source), 1500)),
        "short source": 1 / max(len(source), 3),
        "dialogue": ring.dialogue,
        "usual words": np.log1p(min(source.lengths.mean(), 40)),
    }
    return known | {name: np.full((1, 1), value) for name, value in whole.items()}


def _rivals(rough: Floats, ring: Ring) -> Named:
    """Place a rough score among its rivals, and find what echoes the likeliest of them."""
    near = np.clip(rough / np.maximum(rough.max(axis=1, keepdims=True), TINY), 0, 1) ** 4
    centred = rough - rough.mean(axis=1, keepdims=True)
    order = np.argsort(-rough.round(5), axis=1, kind="stable")
    return {
        "near": near,
        "rank": np.log1p(np.argsort(order, axis=1), dtype=np.float32),
        "standout": centred / (rough.std(axis=1, keepdims=True) + 0.05),
        "contenders": np.log(near.sum(axis=1, keepdims=True) + 0.5),
        "echo": unit(near**2 @ ring.means) @ ring.means.T,
    }


def _neighbours(near: Floats, question: Floats) -> Named:
    """Tell how likely the sentences around each one are: a meeting's sources come in clusters."""
    known = {
        "before": turned(near, 1),
        "after": turned(near, -1),
        "answer": turned(near * question, 1),
    }
    for radius in (2, 6, 20):
        crowd = around(near, radius)
        both = crowd + near / (2 * radius)
        known[f"crowd {radius}"] = root(crowd)
        known[f"crowd {radius} ratio"] = both / (both.max(axis=1, keepdims=True) + TINY)
    return known


def _windows(meaning: Floats, shares: Floats) -> Named:
    """Measure what the 3, 9 and 27 sentences around each place cover together."""
    known: Named = {}
    wide: Floats = meaning * meaning
    for step in (1, 3, 9):
        wide = widened(wide, step)
        known |= against_best(f"window {3 * step}", shares @ wide)
    return known


def _words_held(summary: Sentences, held: Floats, postings: Floats) -> Named:
    """Count the words that the source holds, nearly holds and lacks, by their rarity."""
    kinds = {
        "held": held == 1,
        "near": held * (held < 1),
        "lacking": (1 - held) ** 2,
        "often": np.log1p(postings),
    }
    values = np.stack(list(kinds.values()), axis=1)
    known: Named = {"held share": shares_of(summary.rarity**2, summary.owner) @ held[:, None]}
    for band, (low, high) in _RARITY_BANDS.items():
        inside = (summary.rarity > low) & (summary.rarity <= high)
        counts = np.log1p(np.add.reduceat(values * inside[:, None], summary.starts))
        known |= {f"{band} {kind}": counts[:, k, None] for k, kind in enumerate(kinds)}
    return known
