"""What users write: bots, games, scenarios, experiments, and the description of a match."""
