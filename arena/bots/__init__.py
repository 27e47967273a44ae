"""Bots: their files, and the facts, actions, sensors and networks that they are made of."""
