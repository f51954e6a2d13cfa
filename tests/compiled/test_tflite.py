"""`.tflite` input, with TensorFlow Lite Micro as the oracle."""

import sys

import numpy as np
import pytest

import pydps
from benchmarks import firmware
from benchmarks.c_function import CFunction
from benchmarks.tflite import micro_results

pytest.importorskip("tosa_converter_for_tflite")
pytest.importorskip("tflite_micro")
from tflite_micro.python.tflite_micro.runtime import Interpreter

from .tflite_models import Model, classifier, quantizer, upsampler


@pytest.fixture
def model(tmp_path):
    return classifier(batch=2, input_name="in */ put").write(tmp_path / "model.tflite")


def test_the_host_object_is_bit_exact_at_the_stored_batch(model, compiled):
    result = compiled(model)
    described = r'2x13x11x3xi8, aligned to 1, named "in \u002a/ put", scale 0.25, zero point -7'
    assert f"/* arg0: {described} */" in result.header.read_text()
    function = CFunction(result)
    for seed in range(3):
        given, expected = micro_results(model, seed)
        assert len(set(expected)) > 4
        assert function(given)[0].tobytes() == expected


@pytest.mark.skipif(not firmware.is_installed(), reason=f"no board: {firmware.MISSING}")
def test_the_board_is_bit_exact_within_a_budget(model, compiled):
    result = compiled(model, target="cortex-m7", memory_budget="4KiB")
    given, expected = micro_results(model)
    run, ram = firmware.run(result, "cortex-m7", [given]), result.functions["net_main"]
    assert run.results == [expected]
    assert ram.workspace <= 4096
    assert 0 < run.stack_bytes <= ram.stack


def test_a_shape_overrides_the_stored_one_and_the_checker_takes_the_file(model):
    assert "@main(%arg0: memref<3x13x11x3xi8>" in pydps.optimize(model, shape="0=3x13x11x3").ir
    assert pydps.check(model, workspace=True).verdict == "same"


@pytest.mark.parametrize(("scale", "zero_point"), [(0.02, -128), (1.0, 0)])
def test_floats_are_quantized_with_saturation_and_ties_away_from_zero(
    scale, zero_point, compiled, tmp_path
):
    file = quantizer(scale, zero_point).write(tmp_path / "quantize.tflite")
    given = (np.arange(-256, 256, dtype=np.float32) * np.float32(1.5 * scale))[None]
    peer = Interpreter.from_file(str(file))
    peer.set_input(given, 0)
    peer.invoke()
    assert np.array_equal(CFunction(compiled(file))(given)[0], peer.get_output(0))


@pytest.mark.parametrize(("kernel", "stride"), [(2, 2), (3, 2), (3, 1)])
def test_a_transposed_convolution_is_bit_exact(kernel, stride, compiled, tmp_path):
    file = upsampler(kernel, stride).write(tmp_path / "upsample.tflite")
    given, expected = micro_results(file)
    assert len(set(expected)) > 4
    assert CFunction(compiled(file, minimize_memory=True))(given)[0].tobytes() == expected


def test_a_file_that_cannot_be_converted(model, tmp_path):
    content, bad = model.read_bytes(), tmp_path / "bad.tflite"
    for write, message in [
        (lambda: bad.write_bytes(content[:999]), "damaged or cut off"),
        (lambda: bad.write_bytes(b""), "not a TensorFlow Lite model"),
        (
            lambda: Model([1, 8]).layer("CUSTOM", [1, 8], custom="Mine").write(bad),
            'operator "Mine"',
        ),
        (lambda: Model([1, 8]).layer("UNIQUE", [1, 8]).write(bad), "not support tfl.unique"),
        (
            lambda: (
                Model([1, 8]).layer("L2_NORMALIZATION", [1, 8], None, "L2NormOptions").write(bad)
            ),
            "not support tfl.l2_normalization",
        ),
    ]:
        write()
        with pytest.raises(pydps.Error, match=f"bad.tflite: error: .*{message}"):
            pydps.optimize(bad)


def test_the_missing_extra_is_named(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "tosa_converter_for_tflite", None)
    with pytest.raises(pydps.Error, match=r"install the extra mlir-pydps\[tflite\]"):
        pydps.optimize(model.read_bytes())
