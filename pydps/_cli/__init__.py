"""The `pydps` and `pydps-opt` commands."""
