"""The data that describes a function: its storage, views and accesses, in order."""
