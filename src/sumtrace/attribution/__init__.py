"""Score (summary sentence, source sentence) pairs and pick the sources."""
