"""The rules that change the state of a match, one module for each phase of the tick."""
