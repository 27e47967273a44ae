"""Genomes, their breeding, and scored populations of them."""
