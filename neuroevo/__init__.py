"""Evolve and judge companion bots for shooters."""
