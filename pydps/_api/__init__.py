"""The functions and classes that `pydps` exports."""
