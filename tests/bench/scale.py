"""How time and memory grow with a module's length, and how long a large log takes to open."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from lowerdeck import REPOSITORY, Server
from timing import show, timed, verdict

FUNCTION = """func.func @f{n}(%m: memref<?xf32>, %count: index) -> f32 {{
  %zero = arith.constant {n}.0 : f32
  %sum = affine.for %i = 0 to %count iter_args(%so_far = %zero) -> f32 {{
    %x = affine.load %m[%i] : memref<?xf32>
    %square = arith.mulf %x, %x : f32
    %next = arith.addf %so_far, %square : f32
    affine.yield %next : f32
  }}
  return %sum : f32
}}
"""


def module(lines: int) -> str:
    return "".join(FUNCTION.format(n=n) for n in range(lines // FUNCTION.count("\n")))


def children(pid: int) -> list[int]:
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


def job_memory(pid: int) -> list[int]:
    """Each job's KiB now, less the mapped files, whose size would hide the module's."""
    jobs = (job for zygote in children(pid) for job in children(zygote))
    statuses = (Path(f"/proc/{job}/status").read_text() for job in jobs)
    return [int(status.split("RssAnon:")[1].split()[0]) for status in statuses]


def compile_alone(file: Path) -> tuple[float, float]:
    """Seconds, and the MiB of the largest job, for `lowerdeck run` with `auto` to assembly."""
    command = [str(REPOSITORY / "target/release/lowerdeck"), "run", "--no-run", str(file)]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max([peak, *job_memory(process.pid)])
            except (OSError, IndexError):
                pass  # A job has just ended.
            time.sleep(0.005)
    if process.returncode:
        raise RuntimeError(f"{file} does not compile")
    return time.perf_counter() - start, peak / 1024


def measure_growth() -> None:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for lines in (10, 1_000, 10_000):
            file = Path(folder, f"{lines}.mlir")
            file.write_text(module(lines))
            runs = [compile_alone(file) for _ in range(3)]
            figures[lines] = [statistics.median(column) for column in zip(*runs, strict=True)]
            print(f"        {lines} lines: {show(figures[lines][0])}, {figures[lines][1]:.0f} MiB")
    for index, what in enumerate(["time", "memory"]):
        base, small, large = (figure[index] for figure in figures.values())
        growth = (
            f"{large / small:.1f} times, or {(large - base) / (small - base):.1f} less start-up"
        )
        verdict(f"{what} of 10,000 lines to 1,000", growth, "10 times", large / small <= 10)


def measure_log(server: Server) -> None:
    dump = module(20_000)
    dumps = range(100_000_000 // len(dump) + 1)
    header = "// -----// IR Dump After CSE (cse) //----- //"
    log = "".join(f"{header}\nmodule attributes {{a.b = {n}}} {{\n{dump}}}\n\n" for n in dumps)
    body = json.dumps({"source": log, "language": "log"}).encode()

    def open_log() -> None:
        server.connection.request("POST", "/api/v1/compile", body)
        assert len(json.load(server.connection.getresponse())["steps"]) == len(dumps) + 1

    print(f"        a log of {len(log) / 1e6:.0f} MB opens in {show(timed(open_log))}")


def measure(server: Server) -> None:
    measure_growth()
    measure_log(server)
