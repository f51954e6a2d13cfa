"""Runs the `// >>>` examples of the lit tests: right values, worked out without MLIR.

Each function of the rewritten file can be called by its name. A list stands for an array of `f32`.
"""

import doctest
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import pydps

LIT = Path(__file__).parent / "lit"
FILES = [path for path in sorted(LIT.rglob("*.mlir")) if "// >>>" in path.read_text()]


def as_lists(value):
    if isinstance(value, tuple):
        return tuple(map(as_lists, value))
    return value.tolist() if hasattr(value, "tolist") else value


def on_lists(optimized, name):
    compiled = cache(lambda: pydps.jit(optimized, name))

    def call(*arguments):
        arrays = [np.float32(each) if isinstance(each, list) else each for each in arguments]
        return as_lists(compiled()(*arrays))

    return call


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_values_are_right_and_a_second_run_changes_nothing(path):
    text = path.read_text()
    options = {}
    for flag, value in re.findall(r"--([\w-]+)(?:=(\S+))?", text.partition("\n")[0]):
        name = flag.replace("-", "_")
        options[name] = [*options.get(name, ()), value] if value else True
    optimized = pydps.optimize(text, **options)
    assert pydps.optimize(optimized.ir, **options).ir == optimized.ir

    names = {name: on_lists(optimized, name) for name in re.findall(r"@(\w+)\(", optimized.ir)}
    names |= {"np": np, "zeros": lambda *shape: np.zeros(shape, np.float32)}
    comments = [line[3:] if line.startswith("// ") else "" for line in text.splitlines()]
    examples = doctest.DocTestParser().get_doctest("\n".join(comments), names, path.name, path, 0)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0
