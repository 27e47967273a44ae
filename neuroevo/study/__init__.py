"""The study with people: its protocol, its folder, and the analysis of their answers."""
