"""Decides where each allocation and each result goes. Passes carry out the plans."""
