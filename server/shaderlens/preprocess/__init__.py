"""Macros, conditionals and includes, with a map back to the source."""
