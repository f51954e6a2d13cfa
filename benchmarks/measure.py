"""Measures bufferized functions on generated inputs. They run in this process.

Untagged trailing out-params are filled like inputs, with `dim` for their dynamic sizes.
"""

from collections.abc import Callable
from dataclasses import dataclass

from pydps._check.abi import Argument, Call, Descriptor
from pydps._check.compiled import Program
from pydps._check.differences import is_nan
from pydps._check.execution import Frame, Setup
from pydps._check.heap import JUNK
from pydps._check.inputs import DOMAINS, Inputs
from pydps._check.jitted import free_returned
from pydps._check.loading import Entry
from pydps._errors import Error
from pydps._options import PathLike


@dataclass(frozen=True)
class MemoryUse:
    peak_heap_bytes: int
    workspace_bytes: int


def timed_call(
    module: PathLike, entry: str = "main", *, opt_level: int = 2, seed: int = 0, dim: int = 4
) -> Callable[[], None]:
    """A call with nothing left to do but run, on plain `malloc`."""
    loaded = Entry(module, entry)
    program = _compile(loaded, opt_level, watched=False)
    # NaN can change the time, so these are the first inputs that give none.
    # Mixed signs are skipped: a network that asserts on a variance would abort this process.
    for domain in DOMAINS[1:]:
        setup = Setup(_inputs(loaded, seed, dim).make(0, domain), junk=0)
        frame = Frame(program, loaded.convention, setup)
        call, arguments = _bind(program, loaded, frame)
        call.run()
        outputs = [frame.value(position) for position in frame.labels]
        for type_, value in zip(loaded.convention.routine.returns, call.returned(), strict=True):
            if isinstance(value, Descriptor):
                outputs.append(value.view(type_.dtype).copy())
        free_returned(call.returned(), arguments)
        if not any(is_nan(values).any() for values in outputs):
            break

    def run_and_free() -> None:
        call.run()
        free_returned(call.returned(), arguments)

    returns_buffers = any(type_.is_shaped for type_ in loaded.convention.routine.returns)
    run = run_and_free if returns_buffers else lambda: call.run()
    vars(run)["keeps_alive"] = program, frame
    return run


def memory_use(module: PathLike, entry: str = "main", *, seed: int = 0, dim: int = 4) -> MemoryUse:
    """The bytes that one run asks for, without the stack and without padding for alignment."""
    loaded = Entry(module, entry)
    program = _compile(loaded, 0, watched=True)
    inputs = _inputs(loaded, seed, dim).make(0, "positive")
    frame = Frame(program, loaded.convention, Setup(inputs, JUNK[0]))
    call, _ = _bind(program, loaded, frame)
    call.run()
    assert program.heap
    workspaces = loaded.convention.workspaces
    workspace_bytes = sum(frame.value(each.position).nbytes for each in workspaces)
    return MemoryUse(program.heap.peak_bytes, workspace_bytes)


def _compile(loaded: Entry, opt_level: int, watched: bool) -> Program:
    program = loaded.compile(opt_level, watched=watched)
    if program.has_tensors:
        raise Error("error: only a bufferized program can be measured")
    return program


def _inputs(loaded: Entry, seed: int, dim: int) -> Inputs:
    return Inputs([parameter.type for parameter in loaded.convention.inputs], {}, seed, dim)


def _bind(program: Program, loaded: Entry, frame: Frame) -> tuple[Call, list[Argument]]:
    routine = loaded.convention.routine
    arguments = frame.arguments(routine.parameters)
    return program.bind(routine, arguments), arguments
