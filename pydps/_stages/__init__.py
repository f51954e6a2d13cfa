"""The stages that `pydps.pipeline` runs. Only these change IR."""
