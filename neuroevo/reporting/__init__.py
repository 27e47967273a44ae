"""Reports on evolution: how runs and methods learned."""
