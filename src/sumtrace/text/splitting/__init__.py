"""Text into sentences with offsets."""
