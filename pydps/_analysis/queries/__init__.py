"""Questions about a model. Asking may fill a cache, and changes nothing else."""
