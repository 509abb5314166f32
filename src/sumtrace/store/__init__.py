"""What sumtrace keeps on disk: runs, checkpoints and the cache."""
