"""Writes what pydps produces."""
