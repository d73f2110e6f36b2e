"""Workers over NATS: what a second one brings, and what NATS costs a job."""

import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import browser
from lowerdeck import BINARY, Json, Server, running, serve
from timing import show, timed, verdict

NATS_SERVER = os.environ.get("NATS_SERVER", "/usr/sbin/nats-server")
CLIENTS = 8
ROUNDS = 3
SECONDS = 5
PAIRS = 200

TEMPLATE = """func.func @f(%x: tensor<*xelem_type>) -> tensor<*xelem_type>
    attributes {tf_entry, llvm.emit_c_interface} { // NUMBER
  %y = "tf.Tanh"(%x) : (tensor<*xelem_type>) -> tensor<*xelem_type>
  return %y : tensor<*xelem_type>
}"""
NUMBERS = itertools.count()


def job(number: int) -> Json:
    """Compiles and runs a kernel. With a new number, the cache does not know it."""
    source = TEMPLATE.replace("NUMBER", str(number))
    run = {"inputs": [{"dtype": "f32", "shape": [64], "fill": "iota"}]}
    return {"source": source, "elem_type": "f32", "run": run}


@contextmanager
def nats() -> Iterator[str]:
    """Gives its URL."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-js", "-sd", folder, "-a", "127.0.0.1", "-p", "-1", "--ports_file_dir", folder]
        with running([NATS_SERVER, *flags], stderr=subprocess.DEVNULL) as process:
            ports = Path(folder) / f"nats-server_{process.pid}.ports"
            while not (ports.exists() and ports.read_text()):
                assert process.poll() is None, "nats-server has ended"
                time.sleep(0.01)
            yield json.loads(ports.read_text())["nats"][0]


@contextmanager
def worker(url: str, cores: list[int]) -> Iterator[None]:
    pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))]
    with running([*pinned, str(BINARY), "worker", "--nats", url]) as process:
        assert process.stdout and process.stdout.readline(), "the worker has ended"
        yield


def busy_seconds() -> float:
    """Of all cores together, since the machine started."""
    ticks = [int(it) for it in Path("/proc/stat").read_text().split()[1:8]]
    return (sum(ticks) - ticks[3] - ticks[4]) / os.sysconf("SC_CLK_TCK")


def throughput(server: Server, url: str, cores: list[int]) -> tuple[float, float]:
    """Jobs a second with a worker on each of these cores, and how many cores were busy."""

    def submit(end: float) -> int:
        client = Server(f"{server.connection.host}:{server.connection.port}")
        done = 0
        while time.monotonic() < end:
            client.compile(job(next(NUMBERS)))
            done += 1
        return done

    with ExitStack() as workers, ThreadPoolExecutor(CLIENTS) as clients:
        for core in cores:
            workers.enter_context(worker(url, [core]))
        start, busy = time.monotonic(), busy_seconds()
        done = sum(clients.map(submit, [start + SECONDS] * CLIENTS))
        seconds = time.monotonic() - start
        return done / seconds, (busy_seconds() - busy) / seconds


def measure_scaling(server: Server, url: str, cores: list[int]) -> None:
    if len(cores) < 2:
        print("skipped  two workers: this machine has one core")
        return
    rounds = [[throughput(server, url, cores[:n]) for n in (1, 2)] for _ in range(ROUNDS)]
    (one, busy), (two, busier) = map(statistics.median_low, zip(*rounds, strict=True))
    print(f"busy cores: {busy:.2f} with one worker, {busier:.2f} with two, of {len(cores)}")
    figures = f"{two:.1f} jobs a second, and {one:.1f} with one: {two / one:.2f} times"
    verdict("two one-core workers", figures, "1.7 times", two / one >= 1.7)


def measure_cost(what: str, local: Server, remote: Server, requests: list[Json]) -> None:
    """Each request goes to both in turn, so that the machine's drift falls on both alike."""

    def seconds(server: Server, request: Json) -> float:
        # The last job's process is still ending, and the next is being forked.
        time.sleep(0.02)
        return timed(lambda: server.compile(request))

    pairs = [(seconds(local, request), seconds(remote, request)) for request in requests]
    here, there = map(statistics.median, zip(*pairs, strict=True))
    added = statistics.median(there - here for here, there in pairs)
    figures = f"{added * 1e3:.1f} ms; {show(there)} over NATS and {show(here)} without"
    verdict(f"NATS adds to {what}", figures, "under 5 ms", added < 0.005)


def measure(local: Server) -> None:
    cores = sorted(os.sched_getaffinity(0))
    with nats() as url, serve("--nats", url) as remote:
        browser.seconds_until_ready(remote)
        with worker(url, cores):
            new = [job(next(NUMBERS)) for _ in range(PAIRS)]
            measure_cost("compiling and running", local, remote, new)
            measure_cost("a run from the cache", local, remote, new[-1:] * PAIRS)
        measure_scaling(remote, url, cores)
