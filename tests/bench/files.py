"""`lowerdeck run` from one large `.npy` file to another, beside a Python that does the same."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from lowerdeck import BINARY
from scale import children
from timing import show, timed, verdict

ELEMENTS = 25_000_000
ROUNDS = 5
OURS = [str(BINARY), "run", "--kernel", "abs", "-i", "x.npy", "-o", "ours.npy"]
NUMPY = [sys.executable, "-c", "import numpy as np; np.save('numpy.npy', abs(np.load('x.npy')))"]


def memory(pid: int) -> int:
    """The bytes of a process and of all below it, where a shared page counts once."""
    try:
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]
        return int(own) * 1024 + sum(memory(child) for child in children(pid))
    except (OSError, IndexError):
        return 0  # It has just ended.


def peak_memory(command: list[str], folder: Path) -> int:
    peak = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory(process.pid))
            time.sleep(0.002)
    if process.returncode:
        raise RuntimeError(f"{command[0]} failed")
    return peak


def seconds(command: list[str], folder: Path) -> float:
    return timed(lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True))


def measure() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "x.npy", np.random.default_rng(0).standard_normal(ELEMENTS, np.float32))
        size = (folder / "x.npy").stat().st_size
        rounds = [(seconds(OURS, folder), seconds(NUMPY, folder)) for _ in range(ROUNDS)]
        ours, theirs = (max(peak_memory(it, folder) for _ in range(ROUNDS)) for it in (OURS, NUMPY))
        if not np.array_equal(np.load(folder / "ours.npy"), np.load(folder / "numpy.npy")):
            raise RuntimeError("the two results differ")

    what = f"abs of a file of {size / 1e6:.0f} MB"
    figures = f"{ours / 1e6:.0f} MB, {ours / size:.1f} times the file; NumPy {theirs / 1e6:.0f} MB"
    verdict(f"{what}, memory", figures, "at most 5 times", ours <= 5 * size)
    ratio = statistics.median(own / peer for own, peer in rounds)
    own, peer = (show(statistics.median(column)) for column in zip(*rounds, strict=True))
    verdict(f"{what}, time", f"{own} to NumPy's {peer}: {ratio:.2f}", "at most 2", ratio <= 2)
