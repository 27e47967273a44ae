"""A match: its state, the phases of its tick, its modes and its metrics."""
