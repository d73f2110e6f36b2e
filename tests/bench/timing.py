"""Clocks, and how results are shown."""

import statistics
import time
from collections.abc import Callable


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_time(work: Callable[[], object], repeat: int, budget: float = 0.3) -> float:
    """After one call that is not counted, as in Lowerdeck. Slow work gets fewer calls."""
    work()
    times = [timed(work)]
    while len(times) < repeat and (sum(times) < budget or len(times) < 3):
        times.append(timed(work))
    return statistics.median(times)


def show(seconds: float) -> str:
    if seconds < 1e-6:
        return f"{seconds * 1e9:.0f} ns"
    return f"{seconds * 1e6:.0f} us" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"


def verdict(what: str, figures: str, target: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'}  {what}: {figures} (target: {target})", flush=True)
