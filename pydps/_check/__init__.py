"""Runs programs, to compare them or to call them. Nothing here uses the analysis or patterns."""
