"""The one way in: source text to diagnostics and a typed program, incrementally."""
