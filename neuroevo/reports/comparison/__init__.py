"""The results of a comparison, as tables, words and plots."""
