"""Reads IR into a model and decides on that model. Nothing here changes IR."""
