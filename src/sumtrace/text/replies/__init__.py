"""A model's reply into the claims that it makes."""
