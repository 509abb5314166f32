"""What each kind of result shows, as an outline with no markup in it."""
