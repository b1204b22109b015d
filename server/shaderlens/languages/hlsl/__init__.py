"""HLSL's types, declarations, conversions and overloads, and their lowering to the common model."""
