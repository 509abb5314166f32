"""Frozen records: what is read, what is measured, and the options in between."""
