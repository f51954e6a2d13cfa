"""Generates well-defined programs that are dense in aliasing hazards, and checks pydps on them."""
