"""Whether each summarizer favours a position."""
