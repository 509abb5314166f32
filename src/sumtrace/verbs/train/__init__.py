"""Train and evaluate extractive summarizers (Xing et al., 2021)."""
