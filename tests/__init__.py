"""A package, so that it wins over the `tests` that the TensorFlow Lite converter installs."""
