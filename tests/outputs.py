"""Shows that a change to pydps leaves its output as it was.

    python -m tests.outputs record before.json     # on the old code
    python -m tests.outputs compare before.json    # on the new

It covers the IR with its locations, the report and the errors: of every program in the repository
under each set of flags, and of generated programs under their own.
"""

import difflib
import json
import multiprocessing
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

import click
from mlir import ir

import pydps
from pydps._check.child import run_in_child
from pydps._frontends.source import new_context

from .fuzz.programs import FAMILIES, generate
from .fuzz.properties import warm_up

ROOT = Path(__file__).parent.parent
FOLDERS = ("benchmarks/corpus", "examples", "tests/lit", "tests/witnesses")
FLAGS = {
    "default": {},
    "workspace": {"workspace": True},
    "all": {"workspace": True, "fold_views": True, "fuse_elementwise": True},
    "careful": {"identity_layouts": True, "args_may_alias": True},
    "alloc-to-arg": {"patterns": ["alloc-to-arg"]},
    "copy-removal": {"patterns": ["copy-removal", "in-place"]},
    "marked": {"emit": "marked", "workspace": True},
    "tensor": {"emit": "tensor"},
}
_GENERATED = 2000
_BATCH = 40


def all_cases():
    """Each name, with its program and options."""
    for path in (path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.mlir"))):
        for number, piece in enumerate(re.split(r"(?m)^// -----$", path.read_text())):
            for flags, options in FLAGS.items():
                yield f"{path.relative_to(ROOT)}#{number} {flags}", (piece, options)
    for number in range(_GENERATED):
        family = FAMILIES[number % len(FAMILIES)]
        name = f"{family}-outputs-{number}"
        program = generate(Random(name), family)
        yield f"{name} own", (program.text, program.options)
        if family == "tensors":
            yield f"{name} tensor", (program.text, FLAGS["tensor"])


def output_of(text, options):
    try:
        module = ir.Module.parse(text, context=new_context(allow_unregistered=True))
        report = pydps.apply_patterns(module, **options)
    except (pydps.Error, ir.MLIRError) as error:
        return {"ir": str(error), "locations": "", "report": ""}
    located = module.operation.get_asm(enable_debug_info=True, use_local_scope=True)
    return {"ir": str(module), "locations": located, "report": report.to_json()}


def _outputs_of(cases):
    outputs = []

    def work(send):
        for case in cases[len(outputs) :]:
            send(output_of(*case))

    while len(outputs) < len(cases):
        if death := run_in_child(work, outputs.append, 300):
            outputs.append({"ir": death.how, "locations": "", "report": ""})
    return outputs


def _run(cases):
    warm_up()
    listed = list(cases.values())
    batches = [listed[first : first + _BATCH] for first in range(0, len(listed), _BATCH)]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        outputs = [output for batch in pool.map(_outputs_of, batches) for output in batch]
    return dict(zip(cases, outputs, strict=True))


def _in_one_order(report):
    """The decisions of several functions may take turns in any order."""
    fields = json.loads(report or "{}")
    fields.get("decisions", []).sort(key=lambda decision: decision["function"])
    return json.dumps(fields, indent=1)


@click.group()
def main():
    pass


@main.command()
@click.argument("file", type=Path)
def record(file):
    cases = dict(all_cases())
    file.write_text(json.dumps({"cases": cases, "outputs": _run(cases)}))
    click.echo(f"{len(cases)} outputs")


@main.command()
@click.argument("file", type=Path)
@click.option("--only", default="", metavar="REGEX", help="The cases of such a name.")
@click.option("--shown", default=3, help="How many differences to print.")
def compare(file, only, shown):
    recorded = json.loads(file.read_text())
    cases = {name: case for name, case in recorded["cases"].items() if re.search(only, name)}
    changes = Counter()
    for name, new in _run(cases).items():
        old = recorded["outputs"][name]
        old["report"], new["report"] = _in_one_order(old["report"]), _in_one_order(new["report"])
        for part in [part for part in new if new[part] != old[part]][:1]:
            changes[part] += 1
            click.echo(f"{name}: {part} differs")
            if changes.total() <= shown:
                lines = difflib.unified_diff(old[part].splitlines(), new[part].splitlines())
                click.echo("\n".join(line[:200] for line in list(lines)[2:60]))
    click.echo(f"{changes.total()} of {len(cases)} differ {dict(changes) or ''}")
    sys.exit(bool(changes))


if __name__ == "__main__":
    main()
