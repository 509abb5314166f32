"""Attribution, scored against labels."""
