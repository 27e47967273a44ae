"""Playing a match in ViZDoom, with the arena's world as its mirror."""
