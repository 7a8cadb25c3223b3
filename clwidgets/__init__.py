"""Jupyter widgets for confident learning: find mislabelled rows, review them, retrain."""

import lazy_loader

__version__ = "0.3.0"

# The stub beside this file lists the names. Each loads on first use, so that nobody waits for a
# library that their program never calls.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
