"""One source, one summary."""
