"""Each paper's tables, figures and claims, from one command."""
