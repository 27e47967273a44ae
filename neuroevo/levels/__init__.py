"""The levels that users bring."""
