"""What tests drive the product and the outside tools with."""
