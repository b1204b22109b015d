"""What a file's name and place say about it."""
