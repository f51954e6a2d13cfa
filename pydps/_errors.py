"""The exception that pydps raises."""


class Error(Exception):
    """pydps cannot do what was asked. The message is ready to print, in MLIR's diagnostic form."""


class InternalError(Error):
    """The input was valid, and pydps or MLIR failed on it."""
