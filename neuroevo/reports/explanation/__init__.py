"""What `explain` finds, and its page."""
