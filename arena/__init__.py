"""The game: a top-down team deathmatch whose matches run inside one compiled call."""

RULES_VERSION = 2
"""Rises whenever the same map, rules, bots and seed could give another outcome."""
