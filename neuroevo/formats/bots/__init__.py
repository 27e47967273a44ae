"""Bots, networks and what they are made from."""
