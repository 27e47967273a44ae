"""What each release did, and tests that today's code does the same. They use only the public surface."""
