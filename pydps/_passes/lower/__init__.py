"""The passes before bufferization: they bring the input into the forms that it expects."""
