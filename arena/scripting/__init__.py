"""Bots in plain Python: what they are shown, what they return, and how a match calls them."""
