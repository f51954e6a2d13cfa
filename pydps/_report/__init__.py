"""What a run did and why, as values, and as text, JSON and HTML."""

from pydps._report.values import Report

__all__ = ["Report"]
