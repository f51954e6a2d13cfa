"""lit's configuration. Run it with the lit of the environment that pydps is installed in.

`%mlir-opt` is found as pydps finds its programs: in `$PYDPS_MLIR_BIN`, then Debian's
`mlir-opt-22`, then the wheel's. `--param mlir-opt=wheel` or `--param mlir-opt=PROGRAM` chooses.

`%within-bounds CASE OUTPUT` checks a case's `// expect:` line. `%examples` is that folder.
`%run-passes FILE --pass=NAME` runs just that pass. `%print-kernels FILE TRIPLE CPU` shows what
`pydps compile` makes of structured ops.
"""

import atexit
import os
import shlex
import shutil
import sys
import sysconfig
import tempfile

import lit.formats

from pydps._mlir.programs import find_program, package_directories

# lit defines these two before it runs the file.
config = globals()["config"]
lit_config = globals()["lit_config"]


def wheel_program(package, name):
    for directory in package_directories(package, "bin"):
        if (directory / name).exists():
            return str(directory / name)
    return find_program(name)


def chosen_mlir_opt():
    choice = lit_config.params.get("mlir-opt")
    if choice is None:
        return find_program("mlir-opt")
    if choice == "wheel":
        return wheel_program("mlir", "mlir-opt")
    return shutil.which(choice) or lit_config.fatal(f"cannot find {choice}")


config.name = "pydps"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(os.path.abspath(__file__))
# A directory for each run, so that two runs do not overwrite each other's %t.
config.test_exec_root = tempfile.mkdtemp(prefix="pydps-lit-")
atexit.register(shutil.rmtree, config.test_exec_root, ignore_errors=True)

config.environment["PATH"] = os.pathsep.join(
    [
        sysconfig.get_path("scripts"),
        os.path.dirname(wheel_program("llvm", "FileCheck")),
        os.environ.get("PATH", os.defpath),
    ]
)
# NumPy's idle threads would take time from the other tests.
config.environment["OPENBLAS_NUM_THREADS"] = "1"
for variable in ("HOME", "PYDPS_MLIR_BIN", "PYDPS_TRACEBACK", "PYTHONPATH"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

within_bounds = os.path.join(config.test_source_root, "Inputs", "within_bounds.py")
print_kernels = os.path.join(config.test_source_root, "Inputs", "print_kernels.py")
passes = os.path.join(config.test_source_root, "..", "passes.py")
config.substitutions += [
    ("%examples", shlex.quote(os.path.join(config.test_source_root, "..", "..", "examples"))),
    ("%print-kernels", shlex.join([sys.executable, print_kernels])),
    ("%run-passes", shlex.join([sys.executable, passes])),
    ("%within-bounds", shlex.join([sys.executable, "-S", within_bounds])),
    ("%mlir-opt", shlex.quote(chosen_mlir_opt())),
    ("%python", shlex.quote(sys.executable)),
]
