"""Whether a server's memory stops growing, once its caches are full."""

import json
from concurrent.futures import ThreadPoolExecutor

import browser
from load import MIB, SOUND, call, connect
from lowerdeck import Server, serve
from timing import verdict

CACHE_MIB = 32
CLIENTS = 4
ROUNDS = 8
JOBS = 250


def send(server: Server, first: int) -> int:
    """As a page does: a new program, and then some of its steps. Gives how many requests."""
    connection, requests = connect(server), 0
    for number in range(first, first + JOBS):
        request = {"source": SOUND.replace("NUMBER", str(number)), "until": "mlir"}
        trace = json.loads(call(connection, "/api/v1/compile", request)[1])
        for step in range(3):
            assert call(connection, f"/api/v1/traces/{trace['id']}/steps/{step}")[0].status == 200
        requests += 4
    return requests


def resident(server: Server) -> float:
    lines = call(connect(server), "/metrics")[1].decode().splitlines()
    return float(dict(it.rsplit(" ", 1) for it in lines)["lowerdeck_resident_memory_bytes"]) / MIB


def measure() -> None:
    with serve(f"--cache-size={CACHE_MIB}") as server, ThreadPoolExecutor(CLIENTS) as clients:
        browser.seconds_until_ready(server)
        sizes, requests = [resident(server)], 0
        for number in range(ROUNDS):
            firsts = [(number * CLIENTS + client) * JOBS for client in range(CLIENTS)]
            requests += sum(clients.map(send, [server] * CLIENTS, firsts))
            sizes.append(resident(server))
    figures = ", ".join(f"{size:.0f}" for size in sizes) + f" MiB over {requests} requests"
    is_level = sizes[-1] < 1.03 * sizes[ROUNDS // 2]
    verdict(
        f"memory, with a cache of {CACHE_MIB} MiB", figures, "within 3% of half time's", is_level
    )
