"""What this package raises."""

from typing import Any


class LowerdeckError(Exception):
    pass


class ServerError(LowerdeckError):
    """The server could not be reached or started, or it refused the request."""


class CompileError(LowerdeckError):
    """The program did not lower, or its run failed. `trace` has the steps up to there."""

    def __init__(self, message: str, trace: Any) -> None:
        super().__init__(message)
        self.trace = trace
