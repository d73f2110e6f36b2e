"""A server, over HTTP."""

import base64
import json
import os
import struct
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from typing import Any

import numpy as np

from .arrays import Array, Json, describe, dtype_of
from .errors import ServerError

LENGTH = struct.Struct(">Q")


class Server:
    """`token` is by default `$LOWERDECK_TOKEN`, for the server at `$LOWERDECK_SERVER` alone."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        is_default = os.environ.get("LOWERDECK_SERVER", "").rstrip("/") == url.rstrip("/")
        self._token = token or (os.environ.get("LOWERDECK_TOKEN") if is_default else None)
        # A proxy cannot reach this machine's loopback.
        is_local = urllib.parse.urlsplit(self.url).hostname in ("127.0.0.1", "::1", "localhost")
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({} if is_local else None)
        )

    def __repr__(self) -> str:
        return f"Server({self.url!r})"

    @contextmanager
    def _call(self, route: str, body: Sequence[Any] | None) -> Iterator[HTTPResponse]:
        """`body` is in pieces, of bytes or views of them."""
        request = urllib.request.Request(f"{self.url}/api/v1/{route}", body)
        if body is not None:
            request.add_header("Content-Type", "application/octet-stream")
            request.add_header("Content-Length", str(sum(len(piece) for piece in body)))
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with self._opener.open(request) as response:
                yield response
        except urllib.error.HTTPError as error:
            is_ours = error.headers.get_content_type() == "application/json"
            cause = json.load(error)["error"] if is_ours else error.reason
            raise ServerError(f"{self.url} answered {error.code}: {cause}") from None
        except (OSError, HTTPException) as error:
            raise ServerError(f"{self.url} did not answer: {error}") from error

    def text(self, route: str, body: bytes | None = None) -> str:
        """The answer of a route under `/api/v1`: to a GET, or with a body to a POST."""
        with self._call(route, None if body is None else [body]) as response:
            return response.read().decode()

    def json(self, route: str, body: Json | None = None) -> Any:
        return json.loads(self.text(route, None if body is None else json.dumps(body).encode()))

    def compile(
        self, request: Json, run: Json | None, inputs: Sequence[object]
    ) -> tuple[Json, list[Array]]:
        """Gives the trace, and its run's outputs and then the arguments that it wrote."""
        described = [describe(it) for it in inputs]
        if run is not None:
            listed = [fields for fields, _ in described]
            request = {**request, "run": {"inputs": listed, **run, "whole_outputs": True}}
        frames: list[Any] = [
            json.dumps(request).encode(),
            *(it for _, it in described if it is not None),
        ]
        body = [piece for frame in frames for piece in (LENGTH.pack(len(frame)), frame)]
        with self._call("compile/bytes", body) as response:
            trace = json.loads(_frame(response))
            ran = trace.get("run", {})
            tensors = ran.get("outputs", []) + [it["tensor"] for it in ran.get("written", [])]
            return trace, [_array(tensor, response) for tensor in tensors]


def _read(response: HTTPResponse, length: int) -> bytearray:
    room = bytearray(length)
    if length and response.readinto(room) != length:
        raise ServerError("the server's answer was cut short")
    return room


def _frame(response: HTTPResponse) -> bytearray:
    return _read(response, LENGTH.unpack(_read(response, LENGTH.size))[0])


def _array(tensor: Json, response: HTTPResponse) -> Array:
    if "data" not in tensor:
        raise ServerError("an output is too large for the server to give whole (--max-trace)")
    if tensor["dtype"] in ("string", "variant"):
        strings = [base64.b64decode(it) for it in tensor["data"]]
        return np.array(strings, object).reshape(tensor["shape"])
    return np.frombuffer(_frame(response), dtype_of(tensor["dtype"])).reshape(tensor["shape"])
