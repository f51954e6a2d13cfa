"""Turns structured ops into calls of fast functions, which equal ops share."""
