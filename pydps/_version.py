__version__ = "0.1.0"
MLIR_MAJOR = 22
