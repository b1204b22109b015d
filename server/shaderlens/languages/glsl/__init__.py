"""GLSL's declarations, qualifiers, conversions and constructors."""
