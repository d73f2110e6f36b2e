"""Makes seeded graphs of a model's layers, with TensorFlow's answers, as lines of JSON.

scripts/python bench-kernels tests/frameworks/graphs.py FIRST_SEED COUNT > FILE

`graphs.jsonl` is that of seed 0, and GRAPHS=FILE has the suite read another.
"""

import json
import sys

import numpy as np
import tensorflow as tf

NAMES = {"float32": "f32", "int32": "i32", "int64": "i64", "bool": "i1"}


def families(random):
    def pick(*items):
        return items[random.integers(len(items))]

    def ints(count, low, high):
        return random.integers(low, high + 1, count).tolist()

    def array(*shape):
        return random.integers(-4, 5, shape).astype("float32")

    def slices(x):
        def item():
            ends = [pick(None, *range(-6, 7)) for _ in range(2)]
            return pick(slice(*ends, pick(1, 1, 2, -1, -3)), slice(*ends), pick(0, -1, 1))

        lists = [[item(), item()], [..., item()], [item(), None, ..., item()], [item()] * 3]
        return [x[tuple(it)] for it in lists] + [tf.slice(x, [1, 0, 1], [-1, 2, 1])]

    def joins(x):
        axis, ends = pick(0, 1, -1), [ints(2, 0, 1) for _ in range(3)]
        return [
            tf.concat([x, -x], axis),
            tf.stack([x, x], pick(0, 2, -1)),
            tf.unstack(x, axis=1)[1],
            tf.split(x, [1, -1], axis)[1],
            tf.split(tf.tile(x, [1, 2, 1]), 2, 1)[0],
            tf.pad(x, ends, pick("REFLECT", "SYMMETRIC")),
            tf.pad(x, ends, constant_values=7.0),
            tf.reverse(tf.transpose(x, random.permutation(3).tolist()), [axis]),
        ]

    def shapes(x):
        shape = tf.shape(x)
        flat = tf.reshape(x, [shape[0] * shape[1], -1])
        return [
            tf.reshape(flat, shape) + tf.fill(shape[1:], 2.0),
            tf.squeeze(tf.expand_dims(flat, 1), [1]),
            tf.broadcast_to(x[:, :1], shape) * x[:1],
            tf.range(shape[0] * 3, 0, -2) + tf.size(x),
            tf.linalg.band_part(x, pick(-1, 0, 1), pick(-1, 0)),
        ]

    def gathers(x):
        chosen = tf.argmax(x, 2, pick(tf.int32, tf.int64))
        return [
            tf.gather(x, [[1, 0], [1, 1]], axis=pick(0, 1, -1)),
            tf.gather(x, chosen, axis=2, batch_dims=pick(1, 2)),
            tf.gather_nd(x, [[1, 0], [0, 1]]),
            tf.one_hot(chosen, 3, axis=pick(-1, 1)),
        ]

    def reductions(x):
        axes, keeps = pick([0], [1, -1], [0, 1, 2], []), pick(True, False)
        folds = [tf.reduce_sum, tf.reduce_mean, tf.reduce_max, tf.reduce_min]
        return [it(x, axes, keeps) for it in folds] + [
            tf.reduce_prod(x, 1),
            tf.reduce_mean(tf.cast(x, tf.int32), 1),
            tf.reduce_any(x > 2, axes),
            tf.argmin(x, pick(0, 1, -1)),
            tf.cumsum(x, pick(0, -1), exclusive=pick(True, False), reverse=pick(True, False)),
            tf.nn.softmax(x) + tf.nn.log_softmax(x),
        ]

    def products(x):
        depth = x.shape[2]
        return [
            tf.matmul(x, x[:1], transpose_b=True),
            tf.matmul(x[0], x[1], transpose_a=True),
            tf.einsum("...c,cde->...ed", x, array(depth, 2, 3)),
            tf.einsum("abc,adc->bad", x, x),
            tf.tensordot(x, array(depth, 2), 1),
        ]

    def convolutions(x):
        taps, padding, stride = ints(2, 1, 3), pick("SAME", "VALID"), pick(1, 2)
        ends = [[0, 0], ints(2, 0, 2), ints(2, 0, 2), [0, 0]]
        small = tf.nn.conv2d(x, array(*taps, 2, 1), stride, padding)
        return [
            tf.nn.conv2d(x, array(*taps, pick(1, 2), 2), [stride, 1], ends, dilations=[1, 2]),
            tf.nn.depthwise_conv2d(x, array(*taps, 2, pick(1, 2)), [1, stride, stride, 1], padding),
            tf.nn.atrous_conv2d(x, array(2, 2, 2, 1), 2, padding),
            tf.nn.conv2d_transpose(small, array(*taps, 2, 1), tf.shape(x), stride, padding),
        ]

    def pools(x):
        window = ints(2, 1, 3), ints(2, 1, 2), pick("SAME", "VALID")
        statistics = [array(2), array(2), array(2), array(2) ** 2]
        normal = tf.compat.v1.nn.fused_batch_norm(x, *statistics, is_training=False)[0]
        return [tf.nn.max_pool2d(x, *window), tf.nn.avg_pool2d(x, *window), normal[:1]]

    for family in (slices, joins, shapes, gathers, reductions, products):
        yield family, array(*ints(3, 2, 3))
    for family in (convolutions, pools):
        yield family, array(1, *ints(2, 4, 5), 2)


def tensor(array):
    shape, data = list(array.shape), array.ravel().tolist()
    return {"dtype": NAMES[array.dtype.name], "shape": shape, "data": data}


def case(family, x):
    with tf.Graph().as_default() as graph:
        given = tf.compat.v1.placeholder(x.dtype, [None, *x.shape[1:]], "x")
        results = [tf.identity(it, f"y{at}") for at, it in enumerate(family(given))]
    with tf.compat.v1.Session(graph=graph) as session:
        outputs = session.run(results, {given: x})
    names = [it.op.name for it in results]
    pruned = tf.compat.v1.graph_util.extract_sub_graph(graph.as_graph_def(), names)
    return {
        "name": family.__name__,
        "source": " ".join(str(pruned).split()).replace("node {", "\nnode {"),
        "inputs": [tensor(x)],
        "outputs": [tensor(np.asarray(it)) for it in outputs],
    }


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        for family, x in families(np.random.default_rng(seed)):
            print(json.dumps(case(family, x), separators=(",", ":")))
