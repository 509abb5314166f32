"""The systems that can be audited."""
