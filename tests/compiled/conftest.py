import pytest

import pydps


@pytest.fixture
def compiled(tmp_path):
    """Compiles a program into the test's folder, under the name `net` unless it gives another."""
    return lambda program, **keywords: pydps.compile(
        program, tmp_path, **{"name": "net", **keywords}
    )
