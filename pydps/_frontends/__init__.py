"""Reads what users bring."""
