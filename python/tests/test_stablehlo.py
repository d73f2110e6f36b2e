"""`stablehlo-to-linalg` against XLA, on seeded programs. SEEDS=50 tries more, and TARGET=gpu
simulates them."""

import itertools
import os
import unittest

import jax
import jax.numpy as jnp
import lowerdeck
import numpy as np
from jax import lax

jax.config.update("jax_enable_x64", True)

FIRST = int(os.environ.get("FIRST_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("SEEDS", "1")))
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
TOLERANCES = {"float16": 2e-2, "bfloat16": 5e-2, "float32": 1e-4, "complex64": 1e-4}


class Draw:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.random.integers(low, high + 1))

    def ints(self, count, low, high):
        return tuple(self.int(low, high) for _ in range(count))

    def pick(self, items):
        return items[self.int(0, len(items) - 1)]

    def shape(self, least=1, most=3):
        return self.ints(self.int(least, most), 1, 5)

    def array(self, shape, dtype="float32"):
        """Of small whole numbers, whose sums are exact in any order, and with ties."""
        values = self.random.integers(0 if dtype[0] == "u" else -4, 5, shape)
        return values.astype(jnp.dtype(dtype))

    def edges(self, dtype):
        if dtype in INTEGERS:
            info = np.iinfo(dtype)
            edges = [0, 1, 2, 3, info.bits - 1, info.bits, info.max, info.max - 1, info.min]
            values = np.array(edges + ([-1, -2, -7] if info.min else [7]), dtype)
        else:
            edges = [0, -0.0, 0.5, -1.5, 2.5, 1, -1, 300.7, -129, 6e4, np.inf, -np.inf, np.nan]
            values = np.array(edges).astype(jnp.dtype(dtype))
        return self.random.choice(values, 150)


def integer_ops(draw):
    dtype = draw.pick(INTEGERS)
    binary = [lax.div, lax.rem, lax.max, lax.shift_left, lax.shift_right_logical, lax.lt]
    binary += [lax.shift_right_arithmetic, lax.mul]
    unary = [lax.neg, lax.sign, lax.clz, lax.population_count, lax.bitwise_not]
    to = draw.pick(INTEGERS + FLOATS + ["bool", "complex64"])

    def ops(x, y):
        return [it(x, y) for it in binary] + [it(x) for it in unary] + [x.astype(to)]

    return ops, draw.edges(dtype), draw.edges(dtype)


def float_ops(draw):
    dtype, to = draw.pick(FLOATS), draw.pick(INTEGERS + ["bool"])
    binary = [lax.rem, lax.min, lax.pow, lax.atan2, lax.ne, lax.le, jnp.logaddexp]
    unary = [lax.sign, lax.round, lax.floor, lax.cbrt, lax.log1p, lax.expm1, lax.logistic]
    unary += [lax.is_finite, lax.rsqrt, lax.erf, lax.tanh, jnp.rint]
    bits, other = (draw.int(2, 8), draw.int(1, 9)), draw.pick(FLOATS)

    def ops(x, y):
        rest = [x.astype(to), x.astype(other), lax.reduce_precision(x, *bits)]
        return [it(x, y) for it in binary] + [it(x) for it in unary] + rest

    return ops, draw.edges(dtype), draw.edges(dtype)


def complex_ops(draw):
    unary = [lax.exp, lax.log, lax.sqrt, lax.rsqrt, lax.tanh, lax.sin, lax.abs, lax.sign, lax.conj]
    x, y = (draw.random.normal(size=(20, 2)) @ [1, 1j] for _ in range(2))
    dtype = draw.pick(["complex64", "complex128"])

    def ops(x, y):
        return [it(x) for it in unary] + [x / y, x**y, jnp.maximum(x, y), jnp.sort(x)]

    return ops, x.astype(dtype), y.astype(dtype)


def bitcasts(draw):
    first, second = (draw.pick(INTEGERS) for _ in range(2))
    pieces = np.dtype(second).itemsize // np.dtype(first).itemsize
    x = draw.edges(first)[: 3 * max(pieces, 1)].reshape((3, pieces) if pieces > 1 else 3)
    return lambda x: lax.bitcast_convert_type(x, second), x


def movements(draw):
    shape, dtype = draw.shape(), draw.pick(INTEGERS + FLOATS + ["complex64"])
    rank, axis = len(shape), draw.int(0, len(shape) - 1)
    pads = [(draw.int(-1, 2), draw.int(0, 2), draw.int(0, 2)) for _ in shape]
    part = tuple(draw.int(1, size) for size in shape)
    order, steps = tuple(map(int, draw.random.permutation(rank))), draw.ints(rank, 1, 3)

    def ops(x, update, starts):
        return [
            lax.pad(x, x.ravel()[0], pads),
            lax.rev(lax.transpose(x, order), (axis,)).reshape(shape[::-1]),
            lax.slice(x, [it - 1 for it in part], shape, steps),
            lax.dynamic_slice(x, list(starts), part),
            lax.dynamic_update_slice(x, update, list(starts)),
            lax.concatenate([x, lax.broadcasted_iota(x.dtype, shape, axis), x], axis),
            jnp.broadcast_to(x, (2, *shape)),
        ]

    starts = draw.random.integers(0, 7, rank).astype(draw.pick(INTEGERS))
    return ops, draw.array(shape, dtype), draw.array(part, dtype), starts


def products(draw):
    sizes = dict(zip("abijkl", draw.ints(6, 1, 4), strict=True))
    left, right = ("".join(draw.random.permutation(list(it))) for it in ("abikl", "abjkl"))
    dtype = draw.pick(["int8", "uint8", "int32", "bfloat16", "float32", "complex64"])
    wide = {"int8": "int32", "uint8": "uint32"}.get(dtype, dtype)
    x, y = (draw.array([sizes[it] for it in term], dtype) for term in (left, right))
    equation = f"{left},{right}->baji"
    return lambda x, y: jnp.einsum(equation, x, y, preferred_element_type=wide), x, y


def convolutions(draw):
    count, groups, by_batch = draw.int(1, 2), draw.int(1, 3), draw.int(0, 2) == 0
    features, batch, each = draw.int(1, 3), draw.int(1, 2), draw.int(1, 2)
    spatial = "HW"[:count]
    layouts = ["".join(draw.random.permutation(list(it + spatial))) for it in ("NC", "OI", "NC")]
    ins = {"N": batch * (groups if by_batch else 1), "C": features * (1 if by_batch else groups)}
    ins |= zip(spatial, draw.ints(count, 5, 8), strict=True)
    taps = {"O": groups * each, "I": features} | dict(
        zip(spatial, draw.ints(count, 1, 3), strict=True)
    )
    settings = {
        "window_strides": draw.ints(count, 1, 3),
        "padding": [(draw.int(-1, 2), draw.int(1, 2)) for _ in spatial],
        "lhs_dilation": draw.ints(count, 1, 2),
        "rhs_dilation": draw.ints(count, 1, 2),
        "dimension_numbers": tuple(layouts),
        "batch_group_count" if by_batch else "feature_group_count": groups,
    }
    x, w = draw.array([ins[it] for it in layouts[0]]), draw.array([taps[it] for it in layouts[1]])
    return lambda x, w: lax.conv_general_dilated(x, w, **settings), x, w


def reductions(draw):
    shape, dtype = draw.shape(), draw.pick(INTEGERS + ["float32"])
    axis = draw.int(0, len(shape) - 1)
    axes = tuple({axis, draw.int(0, len(shape) - 1)})
    window = {
        "window_dimensions": draw.ints(len(shape), 1, 2),
        "window_strides": draw.ints(len(shape), 1, 2),
        "padding": [draw.ints(2, 1, 2) for _ in shape],
        "base_dilation": draw.ints(len(shape), 1, 2),
        "window_dilation": draw.ints(len(shape), 1, 2),
    }

    def ops(x):
        return [
            x.sum(axes, dtype=dtype),
            x.max(axes),
            x.argmin(axis),
            (x > 0).any(axes),
            lax.cumsum(x, axis),
            lax.cummax(x, axis, reverse=True),
            lax.reduce_window(x, np.zeros((), dtype), lax.add, **window),
        ]

    return ops, draw.array(shape, dtype)


def pool_gradients(draw):
    shape = draw.ints(2, 3, 6)
    window = draw.ints(2, 1, 3), draw.ints(2, 1, 2), draw.pick(["SAME", "VALID"])
    pooled = lambda x: (lax.reduce_window(x, -np.inf, lax.max, *window) ** 2).sum()
    return jax.grad(pooled), draw.array(shape)


def sorts(draw):
    shape, dtype = (*draw.shape(0, 2), draw.int(1, 40)), draw.pick(INTEGERS + FLOATS)
    axis, k = draw.int(0, len(shape) - 1), draw.int(1, shape[-1])
    x = draw.random.choice(draw.edges(dtype), shape)

    def ops(x, y):
        return jnp.sort(x, axis), jnp.argsort(x, axis, descending=True), lax.top_k(y, k)

    return ops, x, draw.array(shape, dtype)


def indexing(draw):
    shape, dtype = draw.shape(2, 3), draw.pick(INTEGERS + ["float32"])
    count, kind = draw.int(1, 6), draw.pick(["int32", "int64", "uint8", "uint64"])
    rows = draw.random.integers(0 if kind[0] == "u" else -7, 8, (2, count)).astype(kind)
    mode, way = draw.pick(["clip", "fill"]), draw.pick(["add", "mul", "min", "max"])

    def ops(x, i, j):
        update = getattr(x.at[i, j], way)
        return [
            x.at[i].get(mode=mode, fill_value=3),
            x.at[i[:, None], j].get(mode="clip"),
            update(x.at[j, i].get(mode="clip"), mode="drop"),
            x.at[:, i].add(x[:, :1], mode="drop"),
            jax.vmap(lambda row, at: row.at[at].add(2, mode="drop"))(x, jnp.resize(j, shape[0])),
            jax.vmap(lambda row, at: row.at[at].get(mode="clip"))(x, jnp.resize(i, shape[0])),
        ]

    return ops, draw.array(shape, dtype), *rows


def control(draw):
    def ops(x, n):
        step = lambda carried, row: (carried[::-1] + row, carried * row)
        swap = lambda it: (it[0] - 1, it[2], it[1] + it[2])
        return [
            lax.scan(step, x[0], x),
            lax.while_loop(lambda it: it[0] > 0, swap, (n, x, -x)),
            lax.switch(n - 1, [lambda x: x, jnp.negative, lambda x: x.T.reshape(x.shape)], x),
            lax.cond(n > 2, lambda: x + 1, lambda: x),
        ]

    return ops, draw.array(draw.shape(2, 2)), np.int32(draw.int(0, 5))


def transforms(draw):
    x = draw.random.normal(size=(draw.int(1, 7), draw.int(2, 30), 11 * draw.int(8, 99)))
    fft = jnp.fft
    return lambda x: [fft.fft(x), fft.ifft2(x), fft.rfftn(x), fft.irfft2(x + 2j, x.shape[1:])], x


def layers(draw):
    """Large enough for schedules."""
    m, k, n = draw.ints(3, 33, 90)
    x, w = (draw.random.normal(size=it).astype("float32") / 4 for it in ((m, k), (k, n)))

    def loss(w, x):
        hidden = jax.nn.gelu(x @ w)
        return (jax.nn.log_softmax(hidden - hidden.mean(0)) * (hidden @ hidden.T @ hidden)).mean()

    return jax.value_and_grad(loss), w, x


def triangles(draw, dtype):
    size = draw.int(2, 7)
    a, x = draw.random.normal(size=(2, 2, size, size, 2)) @ [1, 1j if dtype[0] == "c" else 0]
    a = a @ a.conj().swapaxes(1, 2) / size + np.eye(size)
    names = ["left_side", "lower", "transpose_a", "conjugate_a", "unit_diagonal"]

    def ops(a, x):
        results = [lax.linalg.cholesky(a), jnp.tril(lax.linalg.cholesky(-a).real)]
        for flags in itertools.product([False, True], repeat=len(names)):
            way = dict(zip(names, flags, strict=True))
            side = x[:, :, 1:] if way["left_side"] else x[:, 1:]
            results.append(lax.linalg.triangular_solve(a + x / 8, side, **way))
        return results

    return ops, a.astype(dtype), x.astype(dtype)


FAMILIES = [integer_ops, float_ops, complex_ops, bitcasts, movements, products, convolutions]
FAMILIES += [reductions, pool_gradients, sorts, indexing, control, transforms, layers]


class AgainstXla(unittest.TestCase):
    def test_each_family(self):
        target = os.environ.get("TARGET", "cpu")
        for family in FAMILIES:
            for seed in SEEDS:
                with self.subTest(family=family.__name__, seed=seed):
                    function, *inputs = family(Draw(seed))
                    run = {"simulate": target == "gpu"}
                    trace = lowerdeck.compile(function, *inputs, target=target, run=run)
                    self.assertTrue(trace.json["run"]["checked"], trace.diagnostics)
                    self.agree(trace.outputs, jax.tree.leaves(jax.jit(function)(*inputs)))

    def test_triangles(self):
        target = os.environ.get("TARGET", "cpu")
        for seed, dtype in itertools.product(SEEDS, ["float32", "complex128"]):
            with self.subTest(seed=seed, dtype=dtype):
                function, *inputs = triangles(Draw(seed), dtype)
                # For a CPU, JAX would call LAPACK.
                text = jax.jit(function).trace(*inputs).lower(lowering_platforms=("tpu",)).as_text()
                run = {"simulate": target == "gpu"}
                found = lowerdeck.compile(text, *inputs, target=target, run=run).outputs
                self.agree(found, function(*inputs))

    def agree(self, outputs, expected):
        for at, (found, wanted) in enumerate(zip(outputs, map(np.asarray, expected), strict=True)):
            self.assertEqual((found.dtype, found.shape), (wanted.dtype, wanted.shape))
            if not jnp.issubdtype(found.dtype, jnp.inexact):
                np.testing.assert_array_equal(found, wanted, f"output {at}")
                continue
            bound = TOLERANCES.get(found.dtype.name, 1e-9)
            wide = complex if found.dtype.kind == "c" else float
            found, wanted = found.astype(wide), wanted.astype(wide)
            np.testing.assert_allclose(found, wanted, bound, bound, err_msg=f"output {at}")
