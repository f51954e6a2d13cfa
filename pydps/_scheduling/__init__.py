"""Finds the order and tiles in which a graph of tensor ops needs least memory. It knows no IR."""
