"""Calls a compiled object on NumPy arrays, knowing only what its header says."""

from __future__ import annotations

import ctypes
import re
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np

_SCALARS = {
    "bool": ctypes.c_bool,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "ptrdiff_t": ctypes.c_ssize_t,
    "size_t": ctypes.c_size_t,
    **{f"{u}int{n}_t": getattr(ctypes, f"c_{u}int{n}") for u in ("", "u") for n in (8, 16, 32, 64)},
}
_ELEMENTS = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "complex<f32>": np.complex64,
    "complex<f64>": np.complex128,
}
_GUARD, _GUARD_BYTES = 0xA5, 256
_PROTOTYPE = re.compile(r"(?m)^(\w+) (\w+)\((.*)\);$")
_BUFFER = re.compile(r"/\* (\w+): ((?:[\d?]+x)*)([^,]+), aligned to (\d+)(.*) \*/")


class Guarded:
    """Bytes that have just the promised alignment, between others that must not change."""

    def __init__(self, size, alignment):
        self._all = np.full(size + 2 * (_GUARD_BYTES + alignment), _GUARD, np.uint8)
        start = _GUARD_BYTES + (alignment - self._all.ctypes.data - _GUARD_BYTES) % (2 * alignment)
        self._ends = self._all[:start], self._all[start + size :]
        self.bytes, self.address = self._all[start : start + size], self._all.ctypes.data + start

    @property
    def is_intact(self):
        return all((end == _GUARD).all() for end in self._ends)


def link(*objects: Path) -> ctypes.CDLL:
    shared = objects[0].with_suffix(".so")
    subprocess.run(["cc", "-shared", "-Wl,-z,defs", *objects, "-lm", "-o", shared], check=True)
    return ctypes.CDLL(str(shared))


class CFunction:
    """Takes the original arguments and returns a list of the original results."""

    def __init__(self, compiled, name=None):
        self.name = name or next(iter(compiled.functions))
        self._library, header = link(compiled.object), compiled.header.read_text()
        self._prototypes = {
            name: (
                returned,
                [
                    re.fullmatch(r"(.*?) ?(\w+)", each).groups()
                    for each in listed.split(", ")
                    if each != "void"
                ],
            )
            for returned, name, listed in _PROTOTYPE.findall(header)
        }
        self._macros = {name: int(n) for name, n in re.findall(r"#define (\w+) (\d+)\n", header)}
        (self._comments,) = (part for part in header.split("\n\n") if f" {self.name}(" in part)
        self._buffers = {name: rest for name, *rest in _BUFFER.findall(self._comments)}

    def _call(self, name, values):
        returned, parameters = self._prototypes[name]
        function = self._library[name]
        function.restype = _SCALARS.get(returned)
        function.argtypes = [_SCALARS.get(type_, ctypes.c_void_p) for type_, _ in parameters]
        arguments = [values[each] for _, each in parameters]
        return lambda: function(*arguments)

    def _size(self, end, values):
        name = f"{self.name}_{end}"
        return (
            self._macros[name.upper()]
            if name.upper() in self._macros
            else self._call(name, values)()
        )

    def bind(self, *inputs):
        """A call with nothing left to do but run, and one that gives its results afterwards."""
        returned, parameters = self._prototypes[self.name]
        values, arrays, guarded = {}, {}, []
        for number, given in enumerate(inputs):
            values[f"arg{number}"] = np.asarray(given).item() if np.ndim(given) == 0 else None
            values |= {f"arg{number}_dim{axis}": size for axis, size in enumerate(np.shape(given))}
        for type_, name in parameters:
            if type_.endswith("*"):
                guarded.append(self._buffer(type_, name, values, arrays))
                values[name] = guarded[-1].address
        for name in (name for name in arrays if name.startswith("arg")):
            arrays[name][...] = inputs[int(name.removeprefix("arg"))]
        run = self._call(self.name, values)
        run.keeps_alive = guarded

        def finish(scalar):
            assert all(each.is_intact for each in guarded), "it wrote outside its buffers"
            results = {
                int(name[6:]): each for name, each in arrays.items() if name.startswith("result")
            }
            for type_, name in parameters:
                if name.startswith("arg") and name in arrays:
                    given = inputs[int(name.removeprefix("arg"))]
                    if type_.startswith("const"):
                        assert arrays[name].tobytes() == given.tobytes(), (
                            f"it wrote the const {name}"
                        )
                    elif "nothing of use" not in self._buffers[name][3]:
                        given[...] = arrays[name]
                    held = re.findall(r"holds result (\d+)", self._buffers[name][3])
                    results |= dict.fromkeys(map(int, held), arrays[name])
            if returned != "void":
                (number,) = re.findall(r"/\* result(\d+): [^,]+(?:, named .*)? \*/", self._comments)
                results[int(number)] = np.array(scalar, _SCALARS[returned])
            return [results[number] for number in range(len(results))]

        return run, finish

    def _buffer(self, type_, name, values, arrays):
        if name == "workspace":
            alignment = re.search(r"workspace: aligned to (\d+)", self._comments)[1]
            return Guarded(self._size("workspace_bytes", values), int(alignment))
        dtype = _SCALARS.get(type_.removeprefix("const ").removesuffix(" *"), np.uint8)
        if name not in self._buffers:
            place = Guarded(np.dtype(dtype).itemsize, np.dtype(dtype).itemsize)
            arrays[name] = place.bytes.view(dtype).reshape(())
            return place
        sizes, element, alignment, _ = self._buffers[name]
        place = Guarded(self._size(f"{name}_bytes", values), int(alignment))
        if not name.startswith("workspace"):
            shape = []
            for axis, size in enumerate(sizes.split("x")[:-1]):
                if size == "?" and name.startswith("result"):
                    values[f"{name}_dim{axis}"] = self._size(f"{name}_dim{axis}", values)
                shape.append(values[f"{name}_dim{axis}"] if size == "?" else int(size))
            arrays[name] = place.bytes.view(_ELEMENTS.get(element, dtype)).reshape(shape)
        return place

    def __call__(self, *inputs):
        run, finish = self.bind(*inputs)
        return finish(run())
