"""`pydps compile`: the header, the object, the kernels, and firmware under QEMU."""
