"""Trace summaries to their sources, and audit summarizers for errors, omissions and bias.

The names in `__all__` are the public interface. Each loads on first use, so importing is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
