"""Summary quality scores."""
