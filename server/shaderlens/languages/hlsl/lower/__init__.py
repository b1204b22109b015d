"""Checked HLSL as the core model that the back ends take.

A matrix of R rows becomes one of R columns, so indexing is the same and products are reversed.
"""
