"""How much may be left out of a figure before its verdict needs a caveat."""

MOST_SKIPPED = 0.05  # of a system's summaries, or of a swap's groups
MOST_UNSUPPORTED = 0.25  # of its sentences
TOO_LITTLE_LEFT = 0.25  # with more than this left out, a match of the rest shows nothing
