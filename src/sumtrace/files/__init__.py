"""Corpora, labels and saved runs on disk."""
