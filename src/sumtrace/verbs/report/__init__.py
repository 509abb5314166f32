"""Pages, figures and tables from a saved run."""
