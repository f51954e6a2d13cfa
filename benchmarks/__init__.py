"""pydps beside stock MLIR. Run `python -m benchmarks --help`."""
