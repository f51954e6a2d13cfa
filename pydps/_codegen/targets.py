"""The processors that code can be compiled for."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from pydps._codegen.machines import Machine
from pydps._errors import Error
from pydps._mlir.diagnostics import printable
from pydps._mlir.programs import find_program, run_program
from pydps._mlir.templates import render

FLOAT_ABIS = ("soft", "softfp", "hard")


class _Core(NamedTuple):
    architecture: str
    # GCC's name for its FPU. Empty if the core's name implies it, and None if it has none.
    fpu: str | None
    features: tuple[str, ...] = ()


# Some Cortex-M7 chips have no double precision, so none is used.
CORTEX_M = {
    "cortex-m0plus": _Core("thumbv6m", None),
    "cortex-m4": _Core("thumbv7em", "fpv4-sp-d16"),
    "cortex-m7": _Core("thumbv7em", "fpv5-sp-d16", ("-fp64",)),
    "cortex-m55": _Core("thumbv8.1m.main", ""),
}
# The float vectors of 32-bit Arm flush subnormal numbers to zero, and x87 keeps extra bits.
_EXACT_ARM, _EXACT_X86 = ("-mve.fp", "-neon"), ("+sse2",)
_WITHOUT_FPU = ("+soft-float", "-fpregs", "-mve")
# How each kind is spelled in assembly, its bytes and its number: x86-64's three, and AArch64's.
_VECTOR_REGISTERS = (("%zmm", 64, 32), ("%ymm", 32, 16), ("%xmm", 16, 16), (r"\.4s\b", 16, 32))
_IS_ARM32 = re.compile(r"(arm|thumb)(?!64)")
_WORDS = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]*")


class Target(NamedTuple):
    triple: str
    cpu: str
    features: tuple[str, ...] = ()
    float_abi: str | None = None
    # What a C compiler needs to make code that links with ours.
    compiler_flags: str = ""
    is_host: bool = False

    @staticmethod
    def named(target: str | None, cpu: str | None, float_abi: str | None) -> Target:
        for flag, word in (("target", target), ("cpu", cpu)):
            if word is not None and not (isinstance(word, str) and _WORDS.fullmatch(word)):
                raise Error(printable(f"error: {word!r} is not the name of a {flag}"))
        if float_abi not in (None, *FLOAT_ABIS):
            raise Error(f"error: float-abi takes {', '.join(FLOAT_ABIS)}, not {float_abi!r}")
        if target in CORTEX_M:
            if cpu not in (None, target):
                raise Error(f"error: the target {target} is a CPU already; drop --cpu {cpu}")
            found = _cortex_m(target, float_abi)
        elif target in (None, "host"):
            found = _with_triple(host().triple, cpu, float_abi) if cpu or float_abi else host()
        else:
            found = _with_triple(str(target), cpu, float_abi)
        machine_of(found)  # It asks LLVM, which knows the names.
        return found

    @property
    def llvm_flags(self) -> list[str]:
        """For `opt` and `llc`. The host's name alone may claim features that it lacks."""
        flags = [f"-mtriple={self.triple}", f"-mcpu={'native' if self.is_host else self.cpu}"]
        flags += [f"-mattr={','.join(self.features)}"] if self.features else []
        if self.float_abi:
            # GNU's flavour calls `memcpy` by that name.
            flags += [f"-float-abi={'hard' if self.float_abi == 'hard' else 'soft'}", "-meabi=gnu"]
        return flags

    @property
    def is_bare_metal(self) -> bool:
        return bool({"none", "elf", "eabi", "eabihf"} & set(self.triple.split("-")))


@cache
def host() -> Target:
    about = run_program([find_program("llc"), "--version"]).stdout.decode()
    facts = dict(re.findall(r"(Default target|Host CPU): (\S+)", about))
    return Target(facts["Default target"], facts["Host CPU"], is_host=True)


def _cortex_m(name: str, float_abi: str | None) -> Target:
    core = CORTEX_M[name]
    abi = float_abi or ("soft" if core.fpu is None else "hard")
    fpu = f" -mfpu={core.fpu}" if core.fpu and abi != "soft" else ""
    return Target(
        f"{core.architecture}-none-{'eabihf' if abi == 'hard' else 'eabi'}",
        name,
        (*_EXACT_ARM, *(_WITHOUT_FPU if abi == "soft" else core.features)),
        abi,
        f"-mcpu={name} -mthumb -mfloat-abi={abi}{fpu}",
    )


def _with_triple(triple: str, cpu: str | None, float_abi: str | None) -> Target:
    if not _IS_ARM32.match(triple):
        if float_abi:
            raise Error(
                f"error: only 32-bit Arm has a choice of float ABI, and {triple} is not that"
            )
        return Target(triple, cpu or "", _EXACT_X86 if re.match(r"i[3-6]86", triple) else ())
    if cpu is None:
        raise Error(f"error: {triple} needs --cpu, which says what FPU there is")
    abi = float_abi or ("hard" if triple.endswith("hf") else "soft")
    features = (*_EXACT_ARM, *(_WITHOUT_FPU if abi == "soft" else ()))
    flags = f"-mcpu={cpu} {'-mthumb ' if triple.startswith('thumb') else ''}"
    triple = re.sub(r"eabi(hf)?$", "eabihf" if abi == "hard" else "eabi", triple)
    return Target(triple, cpu, features, abi, f"{flags}-mfloat-abi={abi}")


@cache
def machine_of(target: Target) -> Machine:
    """LLVM tells a processor's features only by the code that it makes, so it gets a small sum."""
    probe = render("transform_scripts/compile/probe.ll.j2").encode()
    done = run_program([find_program("llc"), *target.llvm_flags], probe)
    if done.returncode or done.stderr:
        known = f"host, {', '.join(CORTEX_M)}, or an LLVM triple with --cpu"
        reason = done.stderr.decode(errors="replace").partition("\n")[0].rpartition("error: ")[2]
        what = f"{target.triple} with the CPU {target.cpu}" if target.cpu else target.triple
        message = f"error: LLVM cannot compile for {what}: {reason}\nnote: a target is {known}"
        raise Error(printable(message.replace(" (ignoring processor)", "")))
    if target.float_abi not in (None, "soft") and b"__aeabi_fadd" in done.stdout:
        raise Error(f"error: a {target.cpu} has no FPU, so its float ABI is soft")
    # Given an empty module, opt prints the target's data layout.
    empty = run_program([find_program("opt"), "-S", *target.llvm_flags]).stdout.decode()
    layout = re.findall('target datalayout = "(.*)"', empty)[0]
    pointer_bits = re.search(r"\bp0?:(\d+)", layout)
    is_small = target.triple.startswith(("thumbv6", "thumbv8m.base"))
    machine = Machine(
        pointer_bytes=int(pointer_bits[1]) // 8 if pointer_bits else 8,
        byte_order="big" if layout.startswith("E") else "little",
        vector_bytes=0,
        registers=6 if is_small else 10,
        is_superscalar=False,
    )
    for spelling, size, count in _VECTOR_REGISTERS if machine.pointer_bytes == 8 else ():
        if re.search(spelling, done.stdout.decode()):
            return machine._replace(vector_bytes=size, registers=count, is_superscalar=True)
    return machine
