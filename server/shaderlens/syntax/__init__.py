"""Preprocessed text to syntax trees, with repair of syntax errors."""
