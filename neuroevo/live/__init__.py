"""The pages: replays, live play and the study, which share one renderer."""
