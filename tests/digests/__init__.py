"""Digests of today's matches and short runs, which notice any change to how they go."""
