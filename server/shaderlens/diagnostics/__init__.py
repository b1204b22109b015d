"""What the analyzer has to say, apart from how it is shown."""
