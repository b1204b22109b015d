"""The protocol's requests, by topic. Each only converts; the work is in `ide`."""
