"""A bot as a guest in another game, which reports to it through plain C records."""
