"""Are a system's summaries true to their sources?"""
