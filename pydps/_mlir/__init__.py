"""Helpers over the MLIR bindings and programs; nothing here knows what pydps does with them."""
