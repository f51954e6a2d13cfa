"""The pass from tensors to buffers."""
