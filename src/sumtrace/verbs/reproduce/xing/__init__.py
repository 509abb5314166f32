"""Xing et al. (2021): demoting the lead bias of an extractive summarizer."""
