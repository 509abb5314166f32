"""How far two summaries draw on the same sources."""

from collections.abc import Set


def jaccard(a: Set[int], b: Set[int]) -> float:
    """Rahimi et al., Appendix F.4.1. Two empty sets are the same set."""
    return len(a & b) / len(a | b) if a or b else 1.0
