"""The PDLL patterns are the real implementation, in pydps and in stock mlir-opt."""

import re
import subprocess
from pathlib import Path

import pytest
from mlir import ir
from mlir.dialects.transform import interpreter

import pydps
from pydps._emit.library import render_library
from pydps._frontends.source import new_context
from pydps._mlir import pdll, scripts
from pydps._mlir.pdll import CompiledPatterns, compile_patterns
from pydps._mlir.programs import find_program
from pydps._mlir.templates import render
from pydps._options import PATTERNS

CASES = sorted((Path(__file__).parent / "lit" / "cases").glob("*.mlir"))
TRAFFIC = re.compile(r"memref\.alloca?\(|memref\.copy|linalg\.copy")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "pydps.mlir"
    path.write_text(render_library(PATTERNS))
    return path


@pytest.mark.parametrize(
    "options", [{}, {"workspace": True, "fold_views": True}], ids=["default", "workspace"]
)
def test_marked_ir_gives_the_same_result_in_stock_mlir_opt(library, options):
    separator = "\n// -----\n"
    marked = [pydps.optimize(case, emit="marked", **options).ir for case in CASES]
    command = [
        find_program("mlir-opt"),
        "--split-input-file",
        f"--transform-preload-library=transform-library-paths={library}",
        "--transform-interpreter=entry-point=apply_marked",
    ]
    done = subprocess.run(
        command, input=separator.join(marked), capture_output=True, text=True, check=True
    )
    for case, output in zip(CASES, done.stdout.split(separator), strict=True):
        assert output.strip() == pydps.optimize(case, **options).ir.strip(), case.name
        assert not re.search(r"pydps\.(to_|place|dead|unused)|unrealized", output), case.name


@pytest.mark.parametrize(
    "case",
    [case for case in CASES if "tensor<" not in case.read_text()],
    ids=lambda case: case.stem,
)
def test_without_pdll_every_allocation_and_copy_is_still_there(case):
    code = re.sub(r"//.*", "", case.read_text())
    remaining = TRAFFIC.findall(pydps.optimize(case, emit="marked").ir)
    for kind in set(TRAFFIC.findall(code)):
        assert remaining.count(kind) >= TRAFFIC.findall(code).count(kind)


def staged(allocation, copy, forward):
    source, target = ("%a", "%t") if forward else ("%t", "%b")
    spelled = {
        "memref_copy": f"memref.copy {source}, {target} : !m to !m",
        "linalg_copy": f"linalg.copy ins({source} : !m) outs({target} : !m)",
    }[copy]
    compute = (
        "linalg.add ins(%t, %b : !m, !m) outs(%b : !m)"
        if forward
        else "linalg.add ins(%a, %a : !m, !m) outs(%t : !m)"
    )
    body = f"{spelled}\n{compute}" if forward else f"{compute}\n{spelled}"
    return f"func.func @f(%a: !m, %b: !m) {{ %t = memref.{allocation}() : !m\n{body}\nreturn }}"


def returned(allocation):
    return f"""func.func @f(%a: !m) -> !m {{ %t = memref.{allocation}() : !m
      linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
      return %t : !m }}"""


def unread(allocation):
    return f"""func.func @f(%a: !m) {{ %t = memref.{allocation}() : !m
      %same = memref.cast %a : !m to memref<?xf32>
      memref.copy %same, %t : memref<?xf32> to !m
      return }}"""


NEEDING = {
    "EraseDead": "func.func @f(%a: !m) { memref.copy %a, %a : !m to !m\nreturn }",
    "EraseUnused_builtin_unrealized_conversion_cast": unread("alloc"),
    **{f"EraseUnused_memref_{each}": unread(each) for each in ("alloc", "alloca")},
    **{f"AllocToArg_memref_{each}": returned(each) for each in ("alloc", "alloca")},
    **{
        f"{name}_memref_{allocation}_{copy}": staged(allocation, copy, forward)
        for name, forward in (("ComputeInTarget", False), ("Place", True))
        for allocation in ("alloc", "alloca")
        for copy in ("memref_copy", "linalg_copy")
    },
}


@pytest.mark.parametrize("name", compile_patterns(PATTERNS).names)
def test_each_pattern_is_needed(name, monkeypatch):
    program = f"!m = memref<4xf32>\n{NEEDING[name]}"
    leftover = re.compile(rf"{TRAFFIC.pattern}|unrealized")
    assert not leftover.search(pydps.optimize(program).ir)
    body, names = compile_patterns(PATTERNS).body, compile_patterns(PATTERNS).names
    # What a pattern leaves may still use what a later one would erase.
    earlier = names[: names.index(name)]
    monkeypatch.setattr(pdll, "compile_pdll", lambda _: CompiledPatterns(body, earlier))
    monkeypatch.setattr(scripts, "_texts", {})
    assert leftover.search(pydps.optimize(program).ir)


def test_marks_in_the_input_are_not_trusted():
    program = """
    func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
      memref.copy %a, %b {pydps.dead} : memref<4xf32> to memref<4xf32>
      memref.copy %a, %a : memref<4xf32> to memref<4xf32>
      return
    }"""
    assert "memref.copy %arg0, %arg1 :" in pydps.optimize(program).ir


def marked_for(name):
    """The smallest function body that the pattern matches, and what it must leave of that."""
    kind, allocation, copy = re.fullmatch(r"([A-Za-z]+)_?(memref_alloca?)?_?(.*)", name).groups()
    made = f"%t = {allocation.replace('_', '.')}()" if allocation else None
    if kind == "EraseDead":
        return "memref.dealloc %arg0 {pydps.dead} : !m", []
    if kind == "EraseUnused":
        cast = "%t = builtin.unrealized_conversion_cast to !m {pydps.unused}"
        return f"{made} {{pydps.unused}} : !m" if made else cast, []
    mark = {"AllocToArg": "to_arg", "ComputeInTarget": "to_target", "Place": "place"}[kind]
    source, target = ("%arg0", "%t") if kind == "Place" else ("%t", "%arg0")
    spelled = f"memref.copy {source}, {target} {{pydps.{mark}}} : !m to !m"
    if copy == "linalg_copy":
        spelled = f"linalg.copy {{pydps.{mark}}} ins({source} : !m) outs({target} : !m)"
    body = f"{made} : !m\n{spelled}\n%r = memref.rank %t : !m"
    return body, ["%0 = memref.rank %arg0 : memref<4xf32>"]


def after_only(name, body):
    patterns = CompiledPatterns(compile_patterns(PATTERNS).body, (name,))
    script = render("transform_scripts/stage.mlir.j2", stage="only", pdl=patterns)
    with new_context():
        module = ir.Module.parse(f"!m = memref<4xf32> func.func @f(%arg0: !m) {{{body}\nreturn}}")
        library = ir.Module.parse(script)
        interpreter.apply_named_sequence(module, library.body.operations[0], library)
        return [line.strip() for line in str(module).splitlines()[2:-3]]


@pytest.mark.parametrize("name", compile_patterns(PATTERNS).names)
def test_each_pattern_alone_rewrites_its_mark_and_nothing_else(name):
    marked, expected = marked_for(name)
    assert after_only(name, marked) == expected
    unmarked = re.sub(r"\{pydps\.\w+\}", "", marked)
    assert len(after_only(name, unmarked)) == len(unmarked.splitlines())
