"""Statistics that know nothing of summaries."""
