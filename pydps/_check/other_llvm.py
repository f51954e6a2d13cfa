"""Notices when another LLVM in this process would make ours generate wrong code.

LLVM keeps the names of `memset` and the other library calls in a table that the dynamic linker
shares among all copies of LLVM. If a different version was loaded first, calls get the wrong names.
"""

import ctypes
import os

from mlir._mlir_libs import _mlirExecutionEngine

from pydps._errors import Error

_NAME_TABLE = "_ZN4llvm5RTLIB19RuntimeLibcallsInfo34RuntimeLibcallImplNameTableStorageE"


def require_own_llvm() -> None:
    library = ctypes.CDLL(_mlirExecutionEngine.__file__)
    own, used = (_file_with(library, symbol) for symbol in ("LLVMContextCreate", _NAME_TABLE))
    if own and used and own != used:
        raise Error(
            f"error: {os.path.basename(used)} has loaded another LLVM, which breaks the JIT; "
            "put 'import mlir.ir' before the import that loads it"
        )


def _file_with(library: ctypes.CDLL, symbol: str) -> str | None:
    # A Dl_info is four pointers, of which the first is the file's name.
    info = (ctypes.c_char_p * 4)()
    is_found = hasattr(library, symbol) and ctypes.CDLL(None).dladdr(library[symbol], info)
    return os.fsdecode(info[0] or b"") if is_found else None
