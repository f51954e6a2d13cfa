"""Runs the examples of the README and the manual.

`<!-- rewrite FLAGS -->` says that the next MLIR block becomes the one after it, and
`<!-- file: NAME -->` that the next block is that file. Python, console and pydps commands all run.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from pydps._analysis.model.reasons import Reason
from pydps._cli.opt import opt
from pydps._frontends.source import new_context, read_source
from pydps._mlir.programs import find_program

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (?P<mark>.*) -->\n)?```(?P<language>\w+)\n(?P<code>(?s:.*?))```")


def shell(script):
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    script = script.replace("mlir-opt-22", shlex.quote(find_program("mlir-opt")))
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done


def normalized(text):
    return str(read_source(text).parse(new_context(allow_unregistered=True)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.long
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "benchmarks"):
        Path(folder).symlink_to(ROOT / folder)
    for name in ("model.mlir", "in.mlir", "before.mlir", "after.mlir"):
        shutil.copy("examples/add_tosa.mlir", name)
    blocks = list(BLOCK.finditer(page.read_text()))
    for number, block in enumerate(blocks):
        mark, code = block["mark"] or "", block["code"]
        if mark.startswith("file: "):
            Path(mark.removeprefix("file: ")).write_text(code)
        elif mark.startswith("rewrite"):
            Path("example.mlir").write_text(code)
            output = shell(f"pydps-opt example.mlir {mark.removeprefix('rewrite')}").stdout
            assert normalized(output) == normalized(blocks[number + 1]["code"])
        elif block["language"] == "python":
            exec(code, {})
        elif block["language"] == "console":
            command, _, shown = code.removeprefix("$ ").partition("\n")
            assert shell(command).stderr == shown
        elif block["language"] == "sh" and code.startswith("pydps"):
            shell(code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text())
    ):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_reason_has_an_entry_and_a_lit_test():
    entries = re.findall(r"(?m)^\| `([a-z-]+)` \|", (ROOT / "docs" / "reasons.md").read_text())
    assert entries == [reason.code for reason in Reason]
    tests = "".join(path.read_text() for path in (ROOT / "tests" / "lit").rglob("*.mlir"))
    assert [code for code in entries if f"[{code}]" not in tests] == []


def test_every_flag_has_an_entry():
    page = (ROOT / "docs" / "command-line.md").read_text()
    assert [each.opts for each in opt.params[1:] if f"`{each.opts[0]}" not in page] == []
