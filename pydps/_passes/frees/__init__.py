"""The pass that frees the allocations that are left."""
