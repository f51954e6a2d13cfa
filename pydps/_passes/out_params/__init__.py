"""The passes that turn returned buffers into arguments."""
