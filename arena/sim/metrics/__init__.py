"""What a match measures."""
