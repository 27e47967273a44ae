"""Tools for writing compiled code that reads like Python and gives the same bits everywhere."""
