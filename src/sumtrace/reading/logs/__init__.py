"""Logs of model calls as corpora."""
