"""Users' files into documents and summaries."""
