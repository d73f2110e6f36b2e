"""The linalg programs of the benchmark, each in MLIR and for its peers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
from mlir_text import Function, Shape, Tensor
from numpy.lib.stride_tricks import sliding_window_view

Peer = Callable[..., Any]


@dataclass
class Program:
    name: str
    shapes: list[Shape]
    write: Callable[..., Tensor]
    # It takes `numpy` or `jax.numpy`, and then the arrays.
    peer: Peer
    dtype: str = "f32"
    # For what JAX has an op of its own for.
    xla: Peer | None = None
    is_dynamic: bool = False

    def source(self) -> str:
        function = Function()
        inputs = [Tensor(f"%in{at}", shape, self.dtype) for at, shape in enumerate(self.shapes)]
        text = function.text(inputs, self.write(function, *inputs))
        if not self.is_dynamic:
            return text
        # A matmul whose sizes are known only when it runs.
        sizes = """%c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %in0, %c0 : tensor<?x?xf32>
  %n = tensor.dim %in1, %c1 : tensor<?x?xf32>
  %0 ="""
        text = re.sub(r"\d+x(?=\d|f32>)", "?x", text.replace("%0 =", sizes, 1))
        return text.replace("empty()", "empty(%m, %n)")


def matmul(m: int, k: int, n: int, dtype: str = "f32", is_dynamic: bool = False) -> Program:
    def write(f: Function, a: Tensor, b: Tensor) -> Tensor:
        return f.named("linalg.matmul", (m, n), a, b, dtype="i32" if dtype == "i8" else dtype)

    def peer(xp: Any, a: Any, b: Any) -> Any:
        # NumPy has no quick product of these, and a person would go by way of f32.
        if xp is np and a.dtype in (np.int8, np.float16):
            product = a.astype(np.float32) @ b.astype(np.float32)
            return product.astype(np.int32 if dtype == "i8" else a.dtype)
        if xp is not np and dtype == "i8":
            return xp.matmul(a, b, preferred_element_type=np.int32)
        return a @ b

    name = f"matmul {m}x{k}x{n} {'dynamic' if is_dynamic else dtype}"
    return Program(name, [(m, k), (k, n)], write, peer, dtype, is_dynamic=is_dynamic)


def dense_layer(f: Function, x: Tensor, w: Tensor, bias: Tensor) -> Tensor:
    y = f.named("linalg.matmul", (x.shape[0], w.shape[1]), x, w)
    return f.scalar("arith.maximumf", f.apply("arith.addf", y, f.broadcast(bias, y.shape, 0)), 0)


def window(op: str, stride: int) -> str:
    steps = f"strides = dense<{stride}> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>"
    return f"linalg.{op} {{{steps}}}"


def windows(x: Any, size: int, stride: int, axes: tuple[int, int]) -> Any:
    every = [slice(None, None, stride if axis in axes else 1) for axis in range(4)]
    return sliding_window_view(x, (size, size), axes)[tuple(every)]


def convolution(layout: str, batch: int, side: int, c: int, f: int, k: int, by: int) -> Program:
    out, is_last = (side - k) // by + 1, layout == "NHWC"
    op = window("conv_2d_nhwc_hwcf" if is_last else "conv_2d_nchw_fchw", by)
    shape = (batch, out, out, f) if is_last else (batch, f, out, out)

    def peer(_: Any, x: Any, w: Any) -> Any:
        if is_last:
            return np.tensordot(windows(x, k, by, (1, 2)), w, ((4, 5, 3), (0, 1, 2)))
        y = np.tensordot(w, windows(x, k, by, (2, 3)), ((1, 2, 3), (1, 4, 5)))
        return np.ascontiguousarray(y.transpose(1, 0, 2, 3))

    numbers = (layout, "HWIO" if is_last else "OIHW", layout)
    return Program(
        f"conv {layout} {batch}x{side}, {c} to {f}, {k}x{k}/{by}",
        [(batch, side, side, c), (k, k, c, f)]
        if is_last
        else [(batch, c, side, side), (f, c, k, k)],
        lambda it, x, w: it.named(op, shape, x, w),
        peer,
        xla=lambda x, w: jax.lax.conv_general_dilated(x, w, (by, by), "VALID", None, None, numbers),
    )


def softmax(xp: Any, x: Any) -> Any:
    e = xp.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def layer_norm(f: Function, x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    def mean(of: Tensor) -> Tensor:
        return f.scalar("arith.divf", f.reduce("arith.addf", of, 1), x.shape[1])

    centred = f.apply("arith.subf", x, f.broadcast(mean(x), x.shape, 1))
    variance = f.scalar("arith.addf", mean(f.apply("arith.mulf", centred, centred)), 1e-5)
    y = f.apply("arith.mulf", centred, f.broadcast(f.apply("math.rsqrt", variance), x.shape, 1))
    y = f.apply("arith.mulf", y, f.broadcast(gain, x.shape, 0))
    return f.apply("arith.addf", y, f.broadcast(bias, x.shape, 0))


def layer_norm_peer(xp: Any, x: Any, gain: Any, bias: Any) -> Any:
    centred = x - x.mean(1, keepdims=True)
    return centred / xp.sqrt((centred * centred).mean(1, keepdims=True) + 1e-5) * gain + bias


def attention(f: Function, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    heads, length, _ = q.shape
    scores = f.named("linalg.batch_matmul", (heads, length, length), q, f.transpose(k, 0, 2, 1))
    weights = f.softmax(f.scalar("arith.mulf", scores, 0.125))
    return f.named("linalg.batch_matmul", q.shape, weights, v)


def chain(f: Function, x: Tensor, y: Tensor) -> Tensor:
    bell = f.apply("math.exp", f.apply("arith.negf", f.apply("arith.mulf", x, x)))
    return f.apply("arith.addf", f.apply("arith.mulf", bell, f.apply("math.tanh", y)), x)


def reduction(name: str, op: str, shape: Shape, *axes: int) -> Program:
    def peer(_: Any, x: Any) -> Any:
        return x.sum(axes) if op == "addf" else x.max(axes)

    label = f"{name} {'x'.join(map(str, shape))}"
    return Program(label, [shape], lambda f, x: f.reduce(f"arith.{op}", x, *axes), peer)


def transpose(shape: Shape, *order: int) -> Program:
    return Program(
        f"transpose {'x'.join(map(str, shape))}",
        [shape],
        lambda f, x: f.transpose(x, *order),
        lambda xp, x: x.transpose(order).copy(),
    )


ALL = [
    *(matmul(size, size, size) for size in (128, 512, 2048)),
    matmul(509, 1021, 257),
    matmul(8, 2048, 2048),
    matmul(4096, 256, 16),
    matmul(700, 600, 500, is_dynamic=True),
    *(matmul(512, 512, 512, dtype) for dtype in ("f64", "f16", "i8")),
    Program(
        "matmul by a transpose 768",
        [(768, 768)] * 2,
        lambda f, a, b: f.named("linalg.matmul", a.shape, a, f.transpose(b, 1, 0)),
        lambda _, a, b: a @ b.T,
    ),
    Program(
        "matvec 4096x2048",
        [(4096, 2048), (2048,)],
        lambda f, a, x: f.named("linalg.matvec", (4096,), a, x),
        lambda _, a, x: a @ x,
    ),
    Program(
        "batch matmul 32x96x64x96",
        [(32, 96, 64), (32, 64, 96)],
        lambda f, a, b: f.named("linalg.batch_matmul", (32, 96, 96), a, b),
        lambda _, a, b: a @ b,
    ),
    Program(
        "matmul, bias and relu 256x784x1000",
        [(256, 784), (784, 1000), (1000,)],
        dense_layer,
        lambda xp, x, w, bias: xp.maximum(x @ w + bias, 0),
    ),
    convolution("NHWC", 1, 58, 64, 64, 3, 1),
    convolution("NHWC", 2, 229, 3, 64, 7, 2),
    convolution("NCHW", 4, 30, 128, 128, 3, 1),
    Program(
        "depthwise conv 114, 96, 3x3",
        [(1, 114, 114, 96), (3, 3, 96)],
        lambda f, x, w: f.named(window("depthwise_conv_2d_nhwc_hwc", 1), (1, 112, 112, 96), x, w),
        lambda _, x, w: sum(x[:, i : i + 112, j : j + 112] * w[i, j] for i, j in np.ndindex(3, 3)),
    ),
    Program(
        "max pool 4x113, 64, 3x3/2",
        [(4, 113, 113, 64)],
        lambda f, x: f.named(
            window("pooling_nhwc_max", 2),
            (4, 56, 56, 64),
            x,
            f.empty((3, 3), "f32"),
            start="0xFF800000",
        ),
        lambda _, x: windows(x, 3, 2, (1, 2)).max((4, 5)),
        xla=lambda x: jax.lax.reduce_window(
            x, -np.inf, jax.lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "VALID"
        ),
    ),
    reduction("row sums", "addf", (2048, 2039), 1),
    reduction("column sums", "addf", (2048, 2048), 0),
    reduction("sum", "addf", (4_000_037,), 0),
    reduction("middle maxima", "maximumf", (64, 251, 256), 1),
    transpose((2048, 2048), 1, 0),
    transpose((16, 61, 61, 64), 0, 3, 1, 2),
    Program(
        "add a column 2048x1021",
        [(2048, 1021), (2048,)],
        lambda f, x, y: f.apply("arith.addf", x, f.broadcast(y, x.shape, 1)),
        lambda _, x, y: x + y[:, None],
    ),
    Program("softmax 1024x1000", [(1024, 1000)], Function.softmax, softmax),
    Program("layer norm 2048x768", [(2048, 768), (768,), (768,)], layer_norm, layer_norm_peer),
    Program(
        "attention 8x512x64",
        [(8, 512, 64)] * 3,
        attention,
        lambda xp, q, k, v: softmax(xp, q @ k.transpose(0, 2, 1) * 0.125) @ v,
    ),
    Program(
        "math chain 2M", [(1 << 21,)] * 2, chain, lambda xp, x, y: xp.exp(-x * x) * xp.tanh(y) + x
    ),
]
