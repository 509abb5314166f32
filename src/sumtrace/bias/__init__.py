"""Position bias: arrays in, estimates out."""
