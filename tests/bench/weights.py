"""A model whose text holds 40 MB of weights, beside `mlir-opt | mlir-runner`."""

import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from lowerdeck import BINARY, opt_then_run
from timing import show, timed, verdict

LAYERS, WIDTH, ROUNDS = 4, 1120, 5
ROW, MATRIX = f"tensor<1x{WIDTH}xf32>", f"tensor<{WIDTH}x{WIDTH}xf32>"
PIPELINE = (
    "builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,"
    "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)"
)


def model(is_stablehlo: bool) -> str:
    random, dialect = np.random.default_rng(0), "stablehlo" if is_stablehlo else "arith"
    lines = [
        "func.func @main() -> f32 {",
        f"%x0 = {dialect}.constant dense<0.5> : {ROW}",
        f"%zeros = {dialect}.constant dense<0.0> : {ROW}",
    ]
    for at in range(LAYERS):
        weights = (random.standard_normal((WIDTH, WIDTH)) / WIDTH**0.5).astype("<f4").tobytes()
        product = f"linalg.matmul ins(%x{at}, %w{at} : {ROW}, {MATRIX}) outs(%zeros : {ROW})"
        if is_stablehlo:
            product = f"stablehlo.dot %x{at}, %w{at} : ({ROW}, {MATRIX})"
        lines += [
            f'%w{at} = {dialect}.constant dense<"0x{weights.hex()}"> : {MATRIX}',
            f"%x{at + 1} = {product} -> {ROW}",
        ]
    first = f"%c0 = arith.constant 0 : index\n%r = tensor.extract %x{LAYERS}[%c0, %c0] : {ROW}"
    return "\n".join([*lines, first, "return %r : f32 }"])


def measure() -> None:
    with tempfile.TemporaryDirectory() as folder:
        linalg, stablehlo = Path(folder, "linalg.mlir"), Path(folder, "stablehlo.mlir")
        linalg.write_text(model(False))
        stablehlo.write_text(model(True))

        def peer() -> bytes:
            return opt_then_run(linalg, PIPELINE, "main", "f32", libraries=True)

        wanted = float(peer())
        for file in (linalg, stablehlo):

            def ours(file: Path = file) -> None:
                printed = subprocess.run([BINARY, "run", file], capture_output=True, check=True)
                found = float(printed.stdout.split(b"(f32): ")[1].split()[0])
                if abs(found - wanted) > 1e-4:
                    raise RuntimeError(f"{file.name} gives {found}, and the peer {wanted}")

            rounds = [(timed(ours), timed(peer)) for _ in range(ROUNDS)]
            ratio = statistics.median(own / theirs for own, theirs in rounds)
            own, theirs = (show(statistics.median(it)) for it in zip(*rounds, strict=True))
            what = f"{file.stat().st_size / 1e6:.0f} MB of {file.stem}"
            verdict(what, f"{own} to {theirs}: {ratio:.2f}", "at most 2", ratio <= 2)
