"""Ratings from a round robin."""
