"""Pages, figures and tables, made from saved results alone."""
