"""A checked program to a SPIR-V module."""
