"""The checking of expressions and statements, which languages share."""
