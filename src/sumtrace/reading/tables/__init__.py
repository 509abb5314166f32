"""Corpora that are rows and columns."""
