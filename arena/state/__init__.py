"""All that a match holds, as records. A copy of a `World` is a save point."""
