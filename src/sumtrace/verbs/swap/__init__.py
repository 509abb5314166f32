"""Whether the order of the input causes a bias."""
