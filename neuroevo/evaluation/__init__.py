"""Playing candidates on seeds, for training, for comparing and for plain matches."""
