"""A server under many clients at once, a tenth of whom send programs that crash or spin."""

import http.client
import itertools
import json
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from lowerdeck import Json, Server
from timing import show, verdict

CLIENTS = 64
SECONDS = 60
MIB = 1 << 20

SOUND = """func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %c = arith.constant dense<NUMBER.0> : tensor<64xf32>
  %y = arith.mulf %x, %c : tensor<64xf32>
  return %y : tensor<64xf32>
}"""
CRASHING = """func.func @main() {
  %address = llvm.mlir.constant(NUMBER : i64) : i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store volatile %address, %pointer : i64, !llvm.ptr
  return
}"""
SPINNING = """func.func @main() { // NUMBER
  cf.br ^again
^again:
  cf.br ^again
}"""


def call(
    connection: http.client.HTTPConnection, path: str, body: Json | None = None
) -> tuple[http.client.HTTPResponse, bytes]:
    connection.request("POST" if body else "GET", path, body and json.dumps(body).encode())
    response = connection.getresponse()
    return response, response.read()


def connect(server: Server) -> http.client.HTTPConnection:
    return http.client.HTTPConnection(server.connection.host, server.connection.port, timeout=300)


def submit(server: Server, client: int, end: float) -> Counter[str]:
    """Every program is new, so that the cache answers none. One result in ten is shared."""
    connection, outcomes = connect(server), Counter[str]()
    is_sound = client % 10 != 0
    programs = [SOUND] if is_sound else [CRASHING, SPINNING]
    for turn in itertools.count(client):
        if time.monotonic() > end:
            break
        source = programs[(turn + client // 10) % len(programs)]
        source = source.replace("NUMBER", str(turn * CLIENTS + client))
        request = {"source": source, "run": {"inputs": [{"fill": "ones"}] if is_sound else []}}
        try:
            response, body = call(connection, "/api/v1/compile", request)
            answer = json.loads(body)
            if wait := response.getheader("Retry-After"):
                outcomes["told to retry"] += 1
                time.sleep(int(wait))
            elif answer.get("status") != ("ok" if is_sound else "error"):
                outcomes["wrong"] += 1
            else:
                outcomes["results" if is_sound else "crashes and time-outs"] += 1
                if turn % 10 == 0:
                    response, _ = call(connection, "/api/v1/links", {"trace": answer["id"]})
                    outcomes["links" if response.status == 200 else "wrong"] += 1
        except (OSError, http.client.HTTPException):
            outcomes["wrong"] += 1
            connection.close()
    return outcomes


def open_link(server: Server, link: str, end: float) -> list[float]:
    """One opening is what a browser asks for in turn: the page, the link and a step."""
    connection, times = connect(server), []
    while time.monotonic() < end:
        start = time.perf_counter()
        for path in [f"/s/{link}", f"/api/v1/links/{link}", f"/api/v1/links/{link}/steps/9"]:
            assert call(connection, path)[0].status == 200
        times.append(time.perf_counter() - start)
        time.sleep(0.05)
    return times


def watch_memory(server: Server, end: float) -> list[float]:
    connection, sizes = connect(server), []
    while time.monotonic() < end:
        lines = call(connection, "/metrics")[1].decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines)
        sizes.append(float(values["lowerdeck_resident_memory_bytes"]) / MIB)
        time.sleep(0.5)
    return sizes


def measure(server: Server, seconds: float = SECONDS) -> None:
    trace = server.compile({"kernel": "add_v2"})
    link = json.loads(call(server.connection, "/api/v1/links", {"trace": trace["id"]})[1])["id"]
    end = time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS + 2) as threads:
        opening = threads.submit(open_link, server, link, end)
        watching = threads.submit(watch_memory, server, end)
        clients = [threads.submit(submit, server, client, end) for client in range(CLIENTS)]
    outcomes = sum((client.result() for client in clients), Counter[str]())
    verdict(
        f"{CLIENTS} clients for {seconds:.0f} s",
        ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()),
        "a result or a Retry-After for each request",
        outcomes["wrong"] == 0,
    )

    times = opening.result()
    p95 = statistics.quantiles(times, n=20)[-1]
    figures = f"{show(statistics.median(times))} median, {show(p95)} at p95, of {len(times)}"
    verdict("opening a link under that load", figures, "50 ms at p95", p95 < 0.05)

    sizes = watching.result()
    halfway, most = max(sizes[: len(sizes) // 2]), max(sizes)
    figures = f"{sizes[0]:.0f} MiB at first, {halfway:.0f} by half time, {most:.0f} by the end"
    verdict("the server's memory", figures, "within 10% of half time's", most < 1.1 * halfway)
