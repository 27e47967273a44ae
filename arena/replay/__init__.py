"""Recording a match, and drawing it."""

SIGNATURE = "Drawn by neuroevo"
"""Within each picture and film, so that a later one may replace it."""
