"""What a run did and why, as values, and as text, JSON and HTML."""
