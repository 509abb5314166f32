"""A folder for each verb, with its settings, result, run, statistics and page."""
