"""Fail unless OUTPUT meets the `// expect: allocs<=N copies<=M [workspace<=B]` line of CASE.

Usage: within_bounds.py CASE OUTPUT
"""

import re
import sys
from pathlib import Path


def count(text: str, *ops: str) -> int:
    return sum(len(re.findall(rf"\b{re.escape(op)}\b", text)) for op in ops)


def problems(case: str, output: str) -> list[str]:
    expected = re.search(
        r"^// expect: allocs<=(\d+) copies<=(\d+)(?: workspace<=(\d+))?$", case, re.MULTILINE
    )
    if expected is None:
        return ["the case has no expect line"]
    if "func.func @main(" not in output:
        return ["the output has no @main"]
    if "tensor<" in output:
        return ["the output has tensors"]
    workspace = sum(map(int, re.findall(r"<(\d+)xi8> \{pydps.workspace", output)))
    if expected[3] and workspace > int(expected[3]):
        return [f"a workspace of {workspace} bytes; expected at most {expected[3]}"]
    program = re.sub(r"//.*", "", case)
    limits = {
        ("memref.alloc", "bufferization.clone"): int(expected[1]),
        ("memref.copy", "linalg.copy", "bufferization.clone"): int(expected[2]),
        # To move a buffer to the stack, or to spell a copy as a loop, is not to remove it.
        ("memref.alloca",): count(program, "memref.alloca"),
        ("scf.for", "affine.for"): count(program, "scf.for", "affine.for"),
    }
    return [
        f"{count(output, *ops)} of {', '.join(ops)}; expected at most {limit}"
        for ops, limit in limits.items()
        if count(output, *ops) > limit
    ]


if __name__ == "__main__":
    case, output = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])
    sys.exit("\n".join(problems(case, output)) or 0)
