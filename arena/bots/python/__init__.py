"""Bots that are Python classes."""
