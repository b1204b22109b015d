"""What is particular to each shading language."""
