"""The facts of a source that need no references to be found, and their kinds."""
