"""Ways to spread an audit's work over cores and machines."""
