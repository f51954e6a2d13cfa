"""From destination-passing buffers to machine code."""
