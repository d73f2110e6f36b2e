"""TensorFlow, XLA and NumPy, ready to be timed."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.special
from timing import median_time

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
import tensorflow as tf

Array = np.ndarray[Any, Any]

VERSIONS = f"TensorFlow {tf.__version__}, NumPy {np.__version__}, SciPy {scipy.__version__}"

# Kernels that NumPy or SciPy has under another name.
RENAMED = {
    "add_v2": "add",
    "bias_add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "div": "divide",
    "floor_div": "floor_divide",
    "neg": "negative",
    "round": "rint",
    "is_finite": "isfinite",
    "is_inf": "isinf",
    "is_nan": "isnan",
    "sigmoid": "expit",
    "lgamma": "gammaln",
}

# Those that it has no one function for.
COMPOSED: dict[str, Callable[..., object]] = {
    "relu": lambda x, out: np.maximum(x, 0, out=out),
    "rsqrt": lambda x, out: np.reciprocal(np.sqrt(x, out=out), out=out),
    "squared_difference": lambda x, y, out: np.square(np.subtract(x, y, out=out), out=out),
    "cast": lambda x, out: np.copyto(out, x, casting="unsafe"),
}


def numpy_function(kernel: str) -> Callable[..., object]:
    name = RENAMED.get(kernel, kernel)
    return COMPOSED.get(kernel) or getattr(np, name, None) or getattr(scipy.special, name)


def tf_function(op: str, output: str) -> Callable[..., Any]:
    raw = getattr(tf.raw_ops, op.removeprefix("tf."))
    operands = {"tf.Relu": ["features"], "tf.BiasAdd": ["value", "bias"], "tf.Atan2": ["y", "x"]}
    names = operands.get(op, ["x", "y"])
    extra = {"DstT": output} if op == "tf.Cast" else {}
    return lambda *tensors: raw(**dict(zip(names, tensors, strict=False)), **extra)


def time_tensorflow(function: Callable[..., Any], arrays: list[Array], repeat: int) -> float:
    tensors = [tf.constant(array) for array in arrays]
    return median_time(lambda: function(*tensors), repeat)


def time_xla(function: Callable[..., Any], arrays: list[Array], repeat: int) -> float:
    """Through the concrete function, which skips most of `tf.function`'s own overhead."""
    specs = [tf.TensorSpec(array.shape, array.dtype) for array in arrays]
    compiled = tf.function(function, jit_compile=True, autograph=False)
    return time_tensorflow(compiled.get_concrete_function(*specs), arrays, repeat)


def time_all(
    kernel: str, op: str, arrays: list[Array], output: str, repeat: int
) -> dict[str, float]:
    function, ufunc = tf_function(op, output), numpy_function(kernel)
    out = np.empty(arrays[0].shape, output)
    return {
        "TensorFlow": time_tensorflow(function, arrays, repeat),
        "XLA": time_xla(function, arrays, repeat),
        "NumPy": median_time(lambda: ufunc(*arrays, out=out), repeat, budget=0.1),
    }


def gelu(x: Any) -> Any:
    return 0.5 * x * (1.0 + tf.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
