"""One way of running jobs, wherever they run."""
