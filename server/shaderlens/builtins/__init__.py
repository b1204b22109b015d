"""Built-in types, functions and variables, as tables that load on demand."""
