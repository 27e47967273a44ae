"""Map files, read into one `Map`, then baked into walls and routes for the engine."""
