"""Reading and writing files safely, and what runs and matches store."""
