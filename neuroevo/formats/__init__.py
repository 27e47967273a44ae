"""Every file that a user writes or brings, and finding one by its name."""
