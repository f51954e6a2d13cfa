"""Models in plain `torch.nn`, for `benchmarks.export_networks`."""
