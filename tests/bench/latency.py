"""Whole requests beside mlir-opt and mlir-runner, and two kernels beside NumPy."""

import csv
import re
import statistics
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from lowerdeck import Json, Server, mlir_opt, opt_then_run
from timing import median_time, show, timed, verdict

ROUNDS = 5


@dataclass
class Program:
    file: Path
    entry: str
    pipeline: str

    def request(self, **fields: object) -> Json:
        # A comment of its own keeps each request out of the cache.
        source = f"{self.file.read_text()}\n// {uuid.uuid4()}\n"
        return {"source": source, "pipeline": self.pipeline, **fields}


def read_corpus(corpus: Path) -> list[Program]:
    with (corpus / "manifest.tsv").open() as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["pipeline"]]
    return [Program(corpus / row["file"], row["entry"], row["pipeline"]) for row in rows]


def compare_text(server: Server, programs: list[Program]) -> None:
    equal = 0
    for program in programs:
        ours = server.compile(program.request(until="mlir", inline_text=True))["steps"][-1]["text"]
        theirs = subprocess.check_output(mlir_opt(program.pipeline, str(program.file)))
        equal += ours.encode() == theirs
    figures = f"{equal} of {len(programs)}"
    verdict("last step equals mlir-opt's output", figures, "all", equal == len(programs))


def without_addresses(text: str) -> str:
    return re.sub("base@ = 0x[0-9a-f]+", "base@ = 0x0", text)


def time_program(server: Server, program: Program) -> list[float]:
    """Our time and the peer's for every pass's IR, then ours for a run with checks and without,
    and the peer's."""
    checked = server.compile(program.request(run={"entry": program.entry}))
    function = next(each for each in checked["functions"] if each["name"] == program.entry)
    result = function["outputs"][0]["type"] if function["outputs"] else "void"
    expected = program.file.with_suffix(".stdout").read_text()
    assert without_addresses(checked["run"]["stdout"]) == expected, program.file
    assert checked["run"]["checked"], program.file
    dump = mlir_opt(program.pipeline, str(program.file), "--mlir-print-ir-after-all")

    def uncached(**fields: object) -> None:
        assert not server.compile(program.request(**fields))["cached"]

    def one_round() -> list[float]:
        return [
            timed(lambda: uncached(until="mlir", inline_text=True)),
            timed(lambda: subprocess.run(dump, capture_output=True, check=True)),
            timed(lambda: uncached(opt_level=2, run={"entry": program.entry})),
            timed(lambda: uncached(opt_level=2, run={"entry": program.entry, "checks": False})),
            timed(
                lambda: opt_then_run(program.file, program.pipeline, program.entry, result, True)
            ),
        ]

    rounds = [one_round() for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def compare_times(server: Server, programs: list[Program]) -> None:
    times = [time_program(server, program) for program in programs]
    for what, own, other, target in [
        ("every pass's IR", 0, 1, 1 / 3),
        ("request to checked output", 2, 4, 0.6),
        ("request to output, with no checks", 3, 4, 0.5),
    ]:
        ours, peer = (statistics.median(row[at] for row in times) for at in (own, other))
        ratios = [row[own] / row[other] for row in times]
        ratio = statistics.median(ratios)
        figures = f"{show(ours)} to {show(peer)}, ratio {ratio:.2f}, worst {max(ratios):.2f}"
        verdict(what, figures, f"at most {target:.2f}", ratio <= target)


def compare_kernels(server: Server) -> None:
    count, repeat = 1 << 20, 200
    x, y = np.random.default_rng(1).uniform(-4, 4, (2, count)).astype(np.float32)
    out = np.empty_like(x)
    fill = {"shape": [count], "fill": "random", "low": -4, "high": 4}
    for kernel, inputs, work in [
        ("add_v2", [fill, fill], lambda: np.add(x, y, out=out)),
        ("tanh", [fill], lambda: np.tanh(x, out=out)),
    ]:
        request = {"kernel": kernel, "elem_type": "f32"}
        rounds = [
            (server.seconds_per_call(request, inputs, repeat), median_time(work, repeat))
            for _ in range(ROUNDS)
        ]
        ours, peer = (statistics.median(times) for times in zip(*rounds, strict=True))
        figures = f"{show(ours)} to {show(peer)}, {peer / ours:.1f} times as fast"
        verdict(f"f32 {kernel} of 1M, beside NumPy {np.__version__}", figures, "1", ours <= peer)


def measure(server: Server, corpus: Path) -> None:
    if corpus.is_dir():
        programs = read_corpus(corpus)
        compare_text(server, programs)
        compare_times(server, [program for program in programs if program.entry])
    else:
        print(f"SKIPPED: the comparisons with mlir-opt, since there is no {corpus}")
    compare_kernels(server)
