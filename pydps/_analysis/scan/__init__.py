"""Reads a function into a model."""
