"""Reports on how runs learned."""
