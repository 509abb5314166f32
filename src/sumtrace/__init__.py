"""Trace summaries to their sources, and audit summarizers for position bias."""
