"""Putting several bots beside the same partners, on the same maps and seeds."""
