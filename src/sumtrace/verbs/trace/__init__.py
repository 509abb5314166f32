"""One summary, traced to its source."""
