"""NEAT genomes, NSGA-II, and the loop that joins them."""
