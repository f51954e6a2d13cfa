"""The passes of `--workspace`."""
