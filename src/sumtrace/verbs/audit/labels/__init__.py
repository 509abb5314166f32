"""Labels from a person or an LLM, which correct an audit's figures."""
