"""Which models Xing et al.'s tables take."""

from sumtrace.verbs.train.settings import Strategy

SEEDED: tuple[Strategy, ...] = ("basic", "shuffling", "adversarial")  # their gaps are small
ONE_SEED: tuple[Strategy, ...] = ("no-position", "only-position", "learned-mixin")
SWAPPED_DOCUMENTS = 200  # for an order effect
