"""The game: a top-down shooter whose matches run inside one compiled call.

Its names are in `__init__.pyi`. Each loads on first use, so that the command line starts at once.
"""

import lazy_loader

RULES_VERSION = 3
"""Rises once for each release in which the same map, rules, bots and seed could give another outcome."""

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
