"""The verbs: read, split, summarize, attribute, estimate, report."""
