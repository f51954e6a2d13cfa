"""The family `networks`: small networks on tensors, for the scheduler."""
