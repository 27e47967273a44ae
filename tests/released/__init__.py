"""What each release stored and answered, and tests that today's code keeps to that. None holds a result of a
match that is played today."""
