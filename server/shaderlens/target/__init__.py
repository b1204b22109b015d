"""Stages, versions, extensions and client APIs, and what each allows."""
