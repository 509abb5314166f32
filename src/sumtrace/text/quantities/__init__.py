"""Amounts, dates, times and durations, however they are written, and when two of them agree."""

from sumtrace.text.quantities.agreement import agree, implied_quantities, in_terms_of
from sumtrace.text.quantities.quantity import MONTHS, Quantity
from sumtrace.text.quantities.reading import quantities

__all__ = [
    "MONTHS",
    "Quantity",
    "agree",
    "implied_quantities",
    "in_terms_of",
    "quantities",
]
