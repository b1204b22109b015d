"""The typed model: what the checker builds and everything else reads."""
