"""Measures Lowerdeck beside its peers, in one run. docs/performance.md gives the method."""

import argparse
import os
import platform
from pathlib import Path

import browser
import classroom
import files
import heap
import latency
import load
import reduce
import scale
import weights
import workers
from lowerdeck import REPOSITORY, serve


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {len(os.sched_getaffinity(0))} cores"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "what",
        nargs="?",
        choices=[
            "latency",
            "kernels",
            "linalg",
            "exports",
            "weights",
            "reduce",
            "browser",
            "load",
            "heap",
            "scale",
            "files",
            "workers",
        ],
        default="latency",
        help="latency: beside mlir-opt, mlir-runner and NumPy; kernels: beside TensorFlow too; "
        "linalg: matmuls and their kin, beside XLA and NumPy; "
        "exports: the same as JAX exports them; weights: 40 MB of them, beside mlir-runner; "
        "reduce: a crash, beside mlir-reduce; "
        "browser: the index; load: a class, and 64 clients; heap: memory over time; "
        "scale: long modules and logs; "
        "files: a large .npy, beside NumPy; workers: over NATS",
    )
    parser.add_argument(
        "only", nargs="*", help="names of kernels, `special`, or words in programs' names"
    )
    shared = Path(os.environ.get("LOWERDECK_SHARED", REPOSITORY.parent / "shared"))
    parser.add_argument("--corpus", type=Path, default=shared / "corpus")
    options = parser.parse_args()

    print(f"Machine: {machine()}")
    if options.what == "browser":
        browser.measure()
        return
    if options.what == "files":
        files.measure()
        return
    if options.what == "heap":
        heap.measure()
        return
    if options.what == "weights":
        weights.measure()
        return
    if options.what == "reduce":
        reduce.measure()
        return
    with serve() as server:
        # The first index is built in the background, which would disturb the clocks.
        browser.seconds_until_ready(server)
        if options.what == "latency":
            latency.measure(server, options.corpus)
        elif options.what == "load":
            classroom.measure(server)
            load.measure(server)
        elif options.what == "scale":
            scale.measure(server)
        elif options.what == "workers":
            workers.measure(server)
        elif options.what in ("linalg", "exports"):
            # Only this part needs JAX.
            import linalg

            linalg.measure(server, options.only, is_exported=options.what == "exports")
        else:
            # Only this part needs TensorFlow.
            import kernels

            kernels.measure(server, options.only)


main()
