"""The words of a summary sentence, matched to those of its source."""
