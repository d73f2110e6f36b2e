"""The codebase browser: its first start, lookups, and the largest header."""

import random
import statistics
import tempfile
import time
import urllib.parse
from functools import partial

from lowerdeck import LLVM, Server, serve
from timing import show, timed, verdict

SAMPLES = 1000


def percentiles(server: Server, what: str, paths: list[str]) -> None:
    times = [timed(partial(server.get, path)) for path in paths]
    p95 = statistics.quantiles(times, n=20)[-1]
    figures = f"median {show(statistics.median(times))}, 95th percentile {show(p95)}"
    verdict(f"{len(paths)} {what}", figures, "under 20 ms", p95 < 0.020)


def typed(name: str, chance: random.Random) -> str:
    """A name as people search for it: whole, half typed, in words, or with a letter missing."""
    at = chance.randrange(1, len(name))
    return chance.choice([name, name[:at], name.replace(".", " "), name[:at] + name[at + 1 :]])


def largest_header(server: Server) -> None:
    include = LLVM / "include"
    largest = max(include.glob("mlir/**/*.h.inc"), key=lambda file: file.stat().st_size)
    path = largest.relative_to(include)

    def open_at_the_end() -> None:
        last = server.get(f"/api/v1/files/{path}")["lines"]
        assert server.get(f"/api/v1/lines/{path}?from={last - 300}&to={last}")["lines"]

    seconds = timed(open_at_the_end)
    verdict(f"outline and last lines of {path.name}", show(seconds), "under 1 s", seconds < 1)


def seconds_until_ready(server: Server) -> float:
    start = time.perf_counter()
    while not (status := server.get("/api/v1/index"))["ready"]:
        if status["error"]:
            raise RuntimeError(status["error"])
        time.sleep(0.05)
    return time.perf_counter() - start


def measure() -> None:
    with tempfile.TemporaryDirectory() as cache:
        with serve("--index-cache", cache) as server:
            seconds = seconds_until_ready(server)
            verdict("the first index", f"{seconds:.1f} s", "under 30 s", seconds < 30)
        with serve("--index-cache", cache) as server:
            print(f"        the index from disk: {seconds_until_ready(server):.1f} s")
            largest_header(server)
            chance = random.Random(0)
            ops = [op["name"] for op in server.get("/api/v1/ops")["entries"]]
            names = chance.sample(ops, SAMPLES)
            percentiles(server, "op lookups", [f"/api/v1/ops/{name}" for name in names])
            queries = [urllib.parse.quote(typed(name, chance)) for name in names]
            percentiles(server, "searches", [f"/api/v1/search?q={query}" for query in queries])
