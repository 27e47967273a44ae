"""Statistics, plots, pages and replays."""
