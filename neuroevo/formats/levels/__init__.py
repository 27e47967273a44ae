"""Map files of each format."""
