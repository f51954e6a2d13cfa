import pytest

from pydps._analysis.ops.declared import Declared
from pydps._analysis.program import Program
from pydps._analysis.scan.recorder import Reading
from pydps._frontends.source import new_context, read_source
from pydps._options import Options


@pytest.fixture
def model_of():
    """Scans a program, and gives the model of `@main`."""
    modules = []

    def scan(text):
        source = read_source(text)
        modules.append(module := source.parse(context))
        program = Program(module.operation, Reading(Declared(), source.locate), Options())
        return next(model for f, model in program.models.items() if f.name == "main")

    with new_context() as context:
        yield scan
