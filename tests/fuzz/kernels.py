"""The writers of the families that look like a compiler's later stages."""

from .buffer_tiles import BufferTileWriter
from .carried_buffers import CarriedBufferWriter
from .copy_nests import CopyNestWriter
from .elementwise_nests import ElementwiseNestWriter
from .late_accesses import LateAccessWriter
from .parallel_temporaries import ParallelTemporaryWriter
from .promised_views import PromisedViewWriter
from .rearranged_tensors import RearrangingWriter
from .resized_tensors import ResizingWriter
from .several_results import SeveralResultsWriter
from .splats import SplatGlobalWriter, SplatTensorWriter
from .tensor_tiles import TileWriter
from .tosa_variables import VariableWriter


class BufferKernelWriter(
    BufferTileWriter,
    CarriedBufferWriter,
    CopyNestWriter,
    ElementwiseNestWriter,
    LateAccessWriter,
    ParallelTemporaryWriter,
    PromisedViewWriter,
    SplatGlobalWriter,
):
    """Each base adds its statements to those of the others."""


class TensorKernelWriter(
    RearrangingWriter,
    ResizingWriter,
    SeveralResultsWriter,
    SplatTensorWriter,
    TileWriter,
    VariableWriter,
):
    """Each base adds its makers to those of the others."""
