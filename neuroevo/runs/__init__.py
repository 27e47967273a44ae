"""Carrying a run out: from an experiment file to a finished folder."""
