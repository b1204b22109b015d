"""The two mechanisms that keep the cost of an edit small."""
