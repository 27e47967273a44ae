"""Taking a bot to another game: its network, with all that a port needs, in one file."""
