"""The game behind other interfaces."""
