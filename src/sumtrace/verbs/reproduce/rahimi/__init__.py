"""Rahimi et al. (2025): where summaries by language models come from."""
