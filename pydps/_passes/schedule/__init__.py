"""`--minimize-memory`: reads the tensor ops as graphs, and renders their schedule as a script."""
