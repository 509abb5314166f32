"""`balanced/SPEC`: any system, wrapped to take its position bias out."""
