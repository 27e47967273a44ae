"""Recording a match, and drawing it."""
