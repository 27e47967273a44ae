"""Evolution: from an experiment's file to a finished folder."""
