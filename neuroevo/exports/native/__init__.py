"""A whole bot, with its map and its game, as a C library."""
