"""Bandwidth, broadcasts, 16-bit floats, fusion, tiny calls and cold requests."""

import statistics
import tempfile
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import sched_getaffinity
from pathlib import Path

import numpy as np
import peers
from lowerdeck import REPOSITORY, Json, Server, opt_then_run
from timing import median_time, show, timed, verdict

SIDE = 1 << 12
COUNT = SIDE * SIDE
ROUNDS = 3

FIXED_ADD = """func.func @add(%x: memref<4xf32>, %y: memref<4xf32>, %z: memref<4xf32>) {
  linalg.add ins(%x, %y : memref<4xf32>, memref<4xf32>) outs(%z : memref<4xf32>)
  return
}
memref.global @x : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
func.func @main() -> f32 {
  %x = memref.get_global @x : memref<4xf32>
  %z = memref.alloc() : memref<4xf32>
  func.call @add(%x, %x, %z) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  %last = arith.constant 3 : index
  %sum = memref.load %z[%last] : memref<4xf32>
  return %sum : f32
}
"""


def interleaved(*measurements: Callable[[], float]) -> list[float]:
    rounds = [[measure() for measure in measurements] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def timer(
    server: Server, request: Json, *shapes: list[int], repeat: int = 20
) -> Callable[[], float]:
    inputs = [{"shape": shape, "fill": "random", "low": -4, "high": 4} for shape in shapes]
    return lambda: server.seconds_per_call(request, inputs, repeat)


def threaded_copy() -> float:
    """libc's memcpy, on a slice for each core."""
    cores = len(sched_getaffinity(0))
    source, target = (np.array_split(np.ones(COUNT, np.float32), cores) for _ in range(2))
    with ThreadPoolExecutor(cores) as pool:
        return median_time(lambda: list(pool.map(np.copyto, target, source)), 20)


def bandwidth_and_broadcasts(server: Server) -> None:
    add, full = {"kernel": "add_v2", "elem_type": "f32"}, [SIDE, SIDE]
    others = {"row": [SIDE], "column": [SIDE, 1], "scalar": []}
    timers = [timer(server, add, full, shape) for shape in [full, *others.values()]]
    copy, equal, *rest = interleaved(threaded_copy, *timers)
    ours, peer = 12 * COUNT / equal / 1e9, 8 * COUNT / copy / 1e9
    figures = f"{ours:.1f} GB/s to {peer:.1f}, {ours / peer:.0%}"
    verdict("add_v2 at 16M beside a threaded copy", figures, "90%", ours >= 0.9 * peer)
    for name, time in zip(others, rest, strict=True):
        verdict(
            f"{name} broadcast", f"{time / equal:.2f} of equal shapes' time", "1", time <= equal
        )


def halves(server: Server) -> None:
    for kernel, operands in [("add_v2", 2), ("tanh", 1)]:
        for count in (1 << 20, COUNT):
            requests = [{"kernel": kernel, "elem_type": name} for name in ("f32", "f16", "bf16")]
            timers = [timer(server, request, *[[count]] * operands) for request in requests]
            single, *rest = interleaved(*timers)
            figures = " and ".join(f"{time / single:.2f}" for time in rest) + " of f32's time"
            verdict(f"f16 and bf16 {kernel} at {count >> 20}M", figures, "1", max(rest) <= single)


def gelu(server: Server, count: int) -> None:
    source = (REPOSITORY / "static/examples/gelu.mlir").read_text()
    x = np.random.default_rng(1).uniform(-4, 4, count).astype(np.float32)
    ours, peer = interleaved(
        timer(server, {"source": source, "elem_type": "f32"}, [count]),
        lambda: peers.time_xla(peers.gelu, [x], 20),
    )
    figures = f"{show(ours)} to {show(peer)}, {peer / ours:.1f} times as fast"
    verdict(f"fused gelu at {count >> 20}M beside XLA", figures, "1", ours <= peer)


def tiny_calls(server: Server) -> None:
    add = timer(server, {"kernel": "add_v2"}, [16], [16], repeat=10000)()
    tanh = timer(server, {"kernel": "tanh"}, [16], repeat=10000)()
    figures = f"add_v2 {show(add)}, tanh {show(tanh)}"
    verdict("a call on 16 elements", figures, "1 us", max(add, tanh) < 1e-6)


def cold_request(server: Server) -> None:
    template = (REPOSITORY / "op_definitions/add_v2.mlir.tmpl").read_text()
    run = {"inputs": [{"data": [1, 2, 3, 4]}] * 2}

    def ours() -> None:
        source = f"{template}// {uuid.uuid4()}"
        assert not server.compile({"source": source, "elem_type": "f32", "run": run})["cached"]

    with tempfile.TemporaryDirectory() as folder:
        file, pipeline = Path(folder, "add.mlir"), "builtin.module(test-lower-to-llvm)"
        file.write_text(FIXED_ADD)
        time, peer = interleaved(
            lambda: timed(ours),
            lambda: timed(lambda: opt_then_run(file, pipeline, "main", "f32", False)),
        )
    figures = f"{show(time)} to {show(peer)}, ratio {time / peer:.2f}"
    verdict("a cold add_v2 beside mlir-opt | mlir-runner", figures, "2", time <= 2 * peer)


def measure(server: Server) -> None:
    bandwidth_and_broadcasts(server)
    halves(server)
    gelu(server, 1 << 20)
    gelu(server, COUNT)
    tiny_calls(server)
    cold_request(server)
