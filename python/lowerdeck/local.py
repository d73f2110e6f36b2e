"""The server that is used when none is named."""

import atexit
import os
import shutil
import subprocess
import tempfile
from functools import cache

from .errors import ServerError
from .server import Server

GREETING = "Lowerdeck is listening on "


def default_server() -> Server:
    url = os.environ.get("LOWERDECK_SERVER")
    return Server(url) if url else _started()


@cache
def _started() -> Server:
    """It ends with this process. Its links are kept where `lowerdeck serve` keeps them."""
    binary = os.environ.get("LOWERDECK_BINARY") or shutil.which("lowerdeck")
    if not binary:
        raise ServerError(
            "there is no `lowerdeck` on PATH to start a server with. Install it, or set "
            "LOWERDECK_BINARY to its path, or LOWERDECK_SERVER to a server's address"
        )
    with tempfile.TemporaryFile("w+") as log:
        # In a session of its own it outlives an interrupt of a notebook's cell.
        server = subprocess.Popen(
            [binary, "serve", "--listen", "127.0.0.1:0", "--until-input-ends"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
        atexit.register(server.communicate)
        greeting = server.stdout.readline() if server.stdout else ""
        if not greeting.startswith(GREETING):
            server.wait()
            log.seek(0)
            raise ServerError(f"`{binary} serve` did not start: {log.read().strip()}")
    return Server(greeting.removeprefix(GREETING).strip(), os.environ.get("LOWERDECK_TOKEN"))
