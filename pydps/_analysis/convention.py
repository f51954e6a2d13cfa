"""The names that the calling convention uses. Stored IR has them, so they never change."""

RESULT = "pydps.result"
RETURNED = "pydps.returned"
WORKSPACE = "pydps.workspace"
ALIGNMENT = "pydps.alignment"
RESULT_DIMS, WORKSPACE_SIZE = SIZE_SUFFIXES = ("_result_dims", "_workspace_size")
