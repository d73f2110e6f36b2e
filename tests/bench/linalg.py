"""Linalg programs under `auto`, beside the faster of XLA and NumPy."""

import json
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
import programs
from lowerdeck import BINARY, Json, Server
from programs import Program
from timing import median_time, show, timed, verdict

jax.config.update("jax_enable_x64", True)

DTYPES = {"f16": "float16", "f32": "float32", "f64": "float64", "i8": "int8"}
# Of the largest element, for an answer to count.
TOLERANCES = {"f16": 1e-3, "f32": 1e-5, "f64": 1e-13, "i8": 0.0}
ROUNDS = 3
# The threads of a peer spin for a while after its last call.
REST = 0.15


def arrays_for(program: Program) -> list[Any]:
    random, reach = np.random.default_rng(1), 127 if program.dtype == "i8" else 1
    arrays = (random.uniform(-reach, reach, shape) for shape in program.shapes)
    return [array.astype(DTYPES[program.dtype]) for array in arrays]


def compare(program: Program, folder: Path, is_exported: bool) -> tuple[float, float]:
    """Gives our time, and the faster peer's over it."""
    arrays, source, output = arrays_for(program), folder / "f.mlir", folder / "y.npy"
    jitted, given = jax.jit(program.xla or partial(program.peer, jax.numpy)), jax.device_put(arrays)
    source.write_text(jitted.lower(*given).as_text() if is_exported else program.source())
    command = [str(BINARY), "run", str(source), "--json", "-o", str(output)]
    for at, array in enumerate(arrays):
        np.save(folder / f"{at}.npy", array)
        command += ["-i", str(folder / f"{at}.npy")]

    def ours(repeat: int) -> float:
        ran = subprocess.run([*command, f"--repeat={repeat}"], capture_output=True, check=False)
        trace: Json = json.loads(ran.stdout)
        if trace["status"] != "ok":
            raise RuntimeError(trace["diagnostics"])
        return float(trace["run"]["nanos"]["median"]) / 1e9

    repeat = 30
    times: dict[str, list[float]] = {"ours": [], "XLA": [], "NumPy": []}
    for _ in range(ROUNDS):
        times["ours"].append(ours(repeat))
        times["XLA"].append(median_time(lambda: jitted(*given).block_until_ready(), repeat, 0.15))
        times["NumPy"].append(median_time(lambda: program.peer(np, *arrays), repeat, 0.15))
        time.sleep(REST)

    wanted = program.peer(np, *(array.astype(np.float64) for array in arrays))
    error = np.abs(np.load(output) - wanted).max() / np.abs(wanted).max()
    if not error <= TOLERANCES[program.dtype]:
        raise RuntimeError(f"{program.name} is off by {error:.1e} of its largest element")
    mine, xla, numpy = map(statistics.median, times.values())
    figures = "".join(f"{show(it):>10}" for it in (mine, xla, numpy))
    print(f"{program.name:40}{figures}{min(xla, numpy) / mine:8.2f}", flush=True)
    return mine, min(xla, numpy) / mine


def measure(server: Server, only: list[str], is_exported: bool) -> None:
    print(f"JAX {jax.__version__}, NumPy {np.__version__}")
    print(f"{'':40}{'Lowerdeck':>10}{'XLA':>10}{'NumPy':>10}{'ratio':>8}")
    chosen = [it for it in programs.ALL if not only or any(word in it.name for word in only)]
    with tempfile.TemporaryDirectory() as folder:
        results = {it.name: compare(it, Path(folder), is_exported) for it in chosen}
    ratios = {name: ratio for name, (_, ratio) in results.items()}
    mean, worst = statistics.geometric_mean(ratios.values()), min(ratios, key=lambda it: ratios[it])
    verdict(f"geometric mean of {len(ratios)}", f"{mean:.2f}", "1.2", mean >= 1.2)
    verdict("the worst", f"{ratios[worst]:.2f}, {worst}", "0.7", ratios[worst] >= 0.7)
    if not only and not is_exported:
        against_the_peak(server)
        from_text(server)


def against_the_peak(server: Server) -> None:
    """The peak is a loop's fastest call, so it is set beside the matmul's. The two take turns,
    since a shared machine's speed drifts."""
    size = 2048
    run = {"inputs": [{"shape": [size, size], "fill": "random"}] * 2, "repeat": 15}
    request = {"source": programs.matmul(size, size, size).source(), "run": run}

    def turn() -> tuple[float, float, float]:
        roofline = json.loads(subprocess.check_output([BINARY, "roofline", "--json"]))
        peak = roofline["flops_per_second"]["f32"] / 1e9
        rate = 2 * size**3 / server.compile(request)["run"]["nanos"]["min"]
        return rate / peak, rate, peak

    share, rate, peak = statistics.median_low(turn() for _ in range(5))
    figures = f"{rate:.0f} of {peak:.0f} GFLOP/s, {share:.0%}"
    verdict(f"a {size}-cubed matmul, of the FMA peak", figures, "85%", share >= 0.85)


def from_text(server: Server) -> None:
    source = programs.matmul(512, 512, 512).source()
    run = {"inputs": [{"shape": [512, 512], "fill": "random"}] * 2}
    # A comment makes each request new to the cache.
    requests = ({"source": f"{source}// {at}", "run": run} for at in range(5))
    took = statistics.median(timed(partial(server.compile, request)) for request in requests)
    verdict("a 512-cubed matmul from text to outputs", show(took), "under 1 s", took < 1)
