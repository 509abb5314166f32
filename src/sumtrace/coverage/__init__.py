"""Key points: where they come from, where the source makes them, and which summaries do."""
