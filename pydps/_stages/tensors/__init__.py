"""The parts of `tensor_destinations`: destination-passing style before bufferization."""
