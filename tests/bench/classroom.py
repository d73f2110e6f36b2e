"""A class at one address, in which some programs spin and someone is always timing a kernel."""

import itertools
import json
import os
import socket
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from load import SOUND, SPINNING, connect
from lowerdeck import Json, Server
from timing import show, timed, verdict

STUDENTS = 30
SPINNERS = 6
SECONDS = 10
NUMBERS = itertools.count(1_000_000)
TIMED = {
    "kernel": "tanh",
    "elem_type": "f32",
    "run": {"inputs": [{"shape": [1 << 24], "fill": "iota"}], "repeat": 1000},
}


def quick() -> Json:
    source = SOUND.replace("NUMBER", str(next(NUMBERS)))
    return {"source": source, "run": {"inputs": [{"fill": "ones"}]}}


def send(server: Server, name: str, request: Json) -> Json:
    connection = connect(server)
    connection.request("POST", "/api/v1/compile", json.dumps(request), {"lowerdeck-client": name})
    answer: Json = json.load(connection.getresponse())
    assert answer.get("status") == "ok", answer
    return answer


def type_for(server: Server, name: str, seconds: float, pause: float) -> list[float]:
    end, times = time.monotonic() + seconds, []
    while time.monotonic() < end:
        time.sleep(pause * (0.5 + os.urandom(1)[0] / 256))
        times.append(timed(lambda: send(server, name, quick())))
    return times


@contextmanager
def spinning(server: Server) -> Iterator[None]:
    """A job ends with its connection."""
    connections = [connect(server) for _ in range(SPINNERS)]
    for number, connection in enumerate(connections):
        body = json.dumps({"source": SPINNING.replace("NUMBER", str(next(NUMBERS))), "run": {}})
        connection.request("POST", "/api/v1/compile", body, {"lowerdeck-client": f"spin{number}"})
    try:
        yield
    finally:
        for connection in connections:
            connection.sock.shutdown(socket.SHUT_RDWR)


@contextmanager
def timing(server: Server) -> Iterator[None]:
    done = Event()

    def again(name: str) -> None:
        while not done.is_set():
            send(server, name, TIMED)

    with ThreadPoolExecutor(2) as threads:
        timers = [threads.submit(again, f"timer{number}") for number in range(2)]
        try:
            yield
        finally:
            done.set()
    for timer in timers:
        timer.result()


def whole_class(server: Server) -> list[float]:
    """Each student sends a program about every three seconds."""
    with ThreadPoolExecutor(STUDENTS) as threads:
        each = threads.map(lambda it: type_for(server, f"student{it}", SECONDS, 3), range(STUDENTS))
        return list(itertools.chain(*each))


def report(what: str, times: list[float], alone: float) -> None:
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    figures = (
        f"{show(median)}, {median / alone:.1f} times its {show(alone)} alone; {show(p95)} at p95"
    )
    verdict(what, figures, "10 times", median <= 10 * alone)


def measure(server: Server) -> None:
    alone = statistics.median(type_for(server, "alone", 3, 0.05))
    with spinning(server):
        report(f"a quick job beside {SPINNERS} that spin", type_for(server, "one", 5, 0.05), alone)
    with timing(server):
        report(f"{STUDENTS} students beside two timed runs", whole_class(server), alone)
    with spinning(server), timing(server):
        report(f"{STUDENTS} students beside both", whole_class(server), alone)
