"""Source text, positions in it, and where it comes from."""
