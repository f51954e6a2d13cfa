"""The pass of `--emit=tensor`: destination-passing style without bufferization."""
