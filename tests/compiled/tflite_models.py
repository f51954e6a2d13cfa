"""Small int8 TensorFlow Lite models with random weights."""

import flatbuffers
import numpy as np
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema

_TYPES = {np.dtype(np.int8): schema.TensorType.INT8, np.dtype(np.int32): schema.TensorType.INT32}
INPUT_SCALE, INPUT_ZERO_POINT = 0.25, -7


def _table(class_, **fields):
    table = class_()
    vars(table).update(fields)
    return table


class Model:
    """A chain of layers on one input, whose batch is dynamic."""

    def __init__(self, shape, input_name="image"):
        self._random = np.random.default_rng(0)
        self.tensors, self._operators, self._codes = [], [], []
        self._buffers = [schema.BufferT()]
        self._last = self._activation(shape, INPUT_SCALE, INPUT_ZERO_POINT, input_name)

    def _tensor(self, shape, dtype, scale, zero_point, **fields):
        ranges = _table(schema.QuantizationParametersT, scale=[scale], zeroPoint=[zero_point])
        fields |= {"shape": list(shape), "type": _TYPES[np.dtype(dtype)], "quantization": ranges}
        self.tensors.append(_table(schema.TensorT, **fields))
        return len(self.tensors) - 1

    def _activation(self, shape, scale, zero_point, name=None):
        name = name or f"layer{len(self._operators)}"
        signature = [-1, *shape[1:]]
        return self._tensor(shape, np.int8, scale, zero_point, name=name, shapeSignature=signature)

    def _constant(self, shape, dtype, scale):
        return self._stored(self._random.integers(-127, 128, shape, dtype), scale)

    def _stored(self, values, scale):
        self._buffers.append(_table(schema.BufferT, data=list(values.tobytes())))
        return self._tensor(values.shape, values.dtype, scale, 0, buffer=len(self._buffers) - 1)

    def layer(self, operator, shape, weights=None, options=None, scale=0.25, custom=None, **fields):
        inputs = [self._last]
        if weights:
            # This keeps the layers' values in range, and not all alike.
            unit = scale / self.tensors[self._last].quantization.scale[0] / 128
            unit /= (np.prod(weights) / shape[-1]) ** 0.5
            bias_unit = unit * self.tensors[self._last].quantization.scale[0]
            inputs += [
                self._constant(weights, np.int8, unit),
                self._constant(shape[-1:], np.int32, bias_unit),
            ]
        if operator == "TRANSPOSE_CONV":
            image, kernel, bias = inputs
            inputs = [self._stored(np.array(shape, np.int32), 1.0), kernel, image, bias]
        self._last = self._activation(shape, scale, -128 if operator == "SOFTMAX" else 3)
        code = getattr(schema.BuiltinOperator, operator)
        names = {"builtinCode": code, "deprecatedBuiltinCode": min(code, 127), "customCode": custom}
        self._codes.append(_table(schema.OperatorCodeT, **names))
        ends = {"opcodeIndex": len(self._operators), "inputs": inputs, "outputs": [self._last]}
        if options:
            ends["builtinOptionsType"] = getattr(schema.BuiltinOptions, options)
            ends["builtinOptions"] = _table(getattr(schema, f"{options}T"), **fields)
        self._operators.append(_table(schema.OperatorT, **ends))
        return self

    def write(self, path):
        parts = {"tensors": self.tensors, "operators": self._operators}
        graph = _table(schema.SubGraphT, inputs=[0], outputs=[self._last], name="main", **parts)
        parts = {"operatorCodes": self._codes, "buffers": self._buffers}
        builder = flatbuffers.Builder()
        model = _table(schema.ModelT, version=3, subgraphs=[graph], **parts)
        builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
        path.write_bytes(builder.Output())
        return path


def classifier(batch=1, **keywords):
    steps = {"strideH": 1, "strideW": 1}
    model = Model([batch, 13, 11, 3], **keywords)
    model.layer("CONV_2D", [batch, 7, 6, 20], [20, 3, 3, 3], "Conv2DOptions", strideH=2, strideW=2)
    model.layer(
        "DEPTHWISE_CONV_2D",
        [batch, 7, 6, 20],
        [1, 3, 3, 20],
        "DepthwiseConv2DOptions",
        scale=0.125,
        depthMultiplier=1,
        **steps,
    )
    model.layer("FULLY_CONNECTED", [batch, 6], [6, 840], "FullyConnectedOptions", scale=0.125)
    return model.layer("SOFTMAX", [batch, 6], None, "SoftmaxOptions", scale=1 / 256, beta=1.0)


def upsampler(kernel, stride):
    """Its depthwise layer is of the kind that MLIR's decomposition also rewrites."""
    shape = [1, 5 * stride, 4 * stride, 6]
    model, steps = Model([1, 5, 4, 3]), {"strideH": stride, "strideW": stride}
    model.layer("TRANSPOSE_CONV", shape, [6, kernel, kernel, 3], "TransposeConvOptions", **steps)
    steps = {"strideH": 1, "strideW": 1, "depthMultiplier": 1}
    return model.layer("DEPTHWISE_CONV_2D", shape, [1, 1, 1, 6], "DepthwiseConv2DOptions", **steps)


def quantizer(scale, zero_point):
    model = Model([1, 512]).layer("QUANTIZE", [1, 512], scale=scale)
    floats, integers = model.tensors
    floats.type, floats.quantization = schema.TensorType.FLOAT32, None
    integers.quantization.zeroPoint = [zero_point]
    return model
