"""The typed model as a readable tree."""
