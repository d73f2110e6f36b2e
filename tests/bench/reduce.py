"""A crash in 307 lines, beside `mlir-reduce`."""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from lowerdeck import BINARY
from timing import verdict

TOOLS = Path(os.environ.get("MLIR_SYS_220_PREFIX", "/usr/lib/llvm-22")) / "bin"
PIPELINE = "builtin.module(cse,expand-strided-metadata,lower-affine)"
FUNCTIONS, OPS, SEEDS = 10, 24, range(3)
LOOP = """  scf.for %i = %a to %b step %a {{
    memref.store %v{last}, %m[%i] : memref<?xi32>
  }}"""
CRASH = """  %y = memref.expand_shape %m [[0, 1]] output_shape [%a, %b] \
: memref<?xi32> into memref<?x?xi32>
  %w = memref.load %y[%a, %b] : memref<?x?xi32>
  memref.store %w, %m[%a] : memref<?xi32>"""


def program(seed: int) -> str:
    rng, lines = random.Random(seed), ["// One of these functions crashes a pass.", ""]
    guilty = rng.randrange(FUNCTIONS)
    for number in range(FUNCTIONS):
        lines.append(
            f"func.func @f{number}(%m: memref<?xi32>, %a: index, %b: index, %v0: i32) -> i32 {{"
        )
        for at in range(1, OPS + 1):
            name, other = rng.choice(["addi", "muli", "xori", "subi"]), rng.randrange(at)
            lines.append(f"  %v{at} = arith.{name} %v{at - 1}, %v{other} : i32")
        lines += [CRASH] if number == guilty else []
        lines += [LOOP.format(last=OPS), f"  return %v{OPS} : i32", "}"]
    return "\n".join([*lines, "", ""]) + "\n"


def run(command: list[str | Path]) -> tuple[str, float]:
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return printed, time.perf_counter() - start


def measure() -> None:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        source, tester = Path(folder, "crash.mlir"), Path(folder, "crashes.sh")
        # A status of 1 tells `mlir-reduce` that the failure is still there.
        tester.write_text(
            f'#!/bin/sh\nLLVM_DISABLE_SYMBOLIZATION=1 {TOOLS}/mlir-opt "$1" '
            f"--pass-pipeline='{PIPELINE}' >/dev/null 2>&1\n[ $? -lt 128 ]\n"
        )
        tester.chmod(0o755)
        for seed in SEEDS:
            source.write_text(program(seed))
            ours, our_time = run([BINARY, "reduce", source, "-p", PIPELINE, "--json"])
            search = f"--reduction-tree=traversal-mode=0 test={tester}"
            theirs, their_time = run([TOOLS / "mlir-reduce", source, search])
            before, after = json.loads(ours)["lines"]
            print(
                f"{before} lines: {after} in {our_time:.2f} s; "
                f"mlir-reduce leaves {len(theirs.strip().splitlines())} in {their_time:.2f} s"
            )
            ratios.append(our_time / their_time)
    share = statistics.median(ratios)
    verdict("Time, as a share of mlir-reduce's", f"{share:.2f}", "under 1", share < 1)
