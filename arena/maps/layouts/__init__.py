"""Levels as grids, polygons and sites, and the generator of new ones."""
