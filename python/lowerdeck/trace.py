"""What came of a program: the IR after each pass, and the run."""

import html
from dataclasses import dataclass, field

from .arrays import Array, Json
from .errors import CompileError, ServerError
from .server import Server


@dataclass(frozen=True)
class Diagnostic:
    severity: str
    kind: str
    message: str
    line: int | None

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


@dataclass(frozen=True)
class Step:
    name: str
    seconds: float
    changed: bool
    _server: Server = field(repr=False)
    _route: str = field(repr=False)

    @property
    def text(self) -> str:
        """It is fetched from the server, which keeps a trace for `--keep-traces`."""
        return self._server.text(self._route)


class Trace:
    def __init__(self, server: Server, json: Json, tensors: list[Array]) -> None:
        run = json.get("run", {})
        count = len(run.get("outputs", []))
        self._server = server
        self._link: str | None = None
        # The API's trace, for all that has no attribute here.
        self.json = json
        # What the program returned. A tree of arrays comes as its leaves.
        self.outputs = tensors[:count]
        # The memref arguments that it changed, by their places.
        self.written: dict[int, Array] = {
            it["index"]: array
            for it, array in zip(run.get("written", []), tensors[count:], strict=True)
        }
        self.stdout: str = run.get("stdout", "")
        # Of the median call. A simulated GPU has no time.
        is_timed = run.get("calls") and run["device"] != "simulated-gpu"
        self.seconds: float | None = run["nanos"]["median"] / 1e9 if is_timed else None
        route = f"traces/{json['id']}/steps"
        self.steps = [
            Step(it["name"], it["micros"] / 1e6, it["changed"], server, f"{route}/{at}")
            for at, it in enumerate(json["steps"])
        ]
        self.diagnostics = [
            Diagnostic(it["severity"], it["kind"], it["message"], it.get("line"))
            for it in json["diagnostics"]
        ]

    @property
    def errors(self) -> list[Diagnostic]:
        return [it for it in self.diagnostics if it.severity == "error"]

    @property
    def takes_no_inputs(self) -> bool:
        entry = self.json.get("entry")
        is_whole = self.json["steps"][-1]["kind"] in ("asm", "ptx")
        functions = self.json["functions"]
        return is_whole and any(it["name"] == entry and not it["inputs"] for it in functions)

    def checked(self) -> "Trace":
        if self.errors:
            raise CompileError("\n".join(map(str, self.errors)), self)
        return self

    def after(self, name: str) -> str:
        """The IR after the first step of this name."""
        for step in self.steps:
            if step.name == name:
                return step.text
        raise KeyError(f"no step is `{name}`. They are {', '.join(it.name for it in self.steps)}")

    def share(self) -> str:
        """A lasting link on the server. Whoever has it can read the program and its inputs."""
        if self._link is None:
            self._link = self._server.json("links", {"trace": self.json["id"]})["url"]
        return self._link

    def __repr__(self) -> str:
        shapes = ", ".join(f"{it.dtype}{list(it.shape)}" for it in self.outputs)
        return f"<Trace: {self.json['status']}, {len(self.steps)} steps, outputs ({shapes})>"

    def _repr_html_(self) -> str:
        """The viewer, for a notebook. It shows a link, so that it outlasts the trace."""
        try:
            source = html.escape(f"{self.share()}?embed=1")
        except ServerError as error:
            return f"<pre>{html.escape(f'{self!r} cannot be shown: {error}')}</pre>"
        style = "width: 100%; height: 640px; border: 1px solid #8884"
        return f'<iframe title="Lowerdeck trace" src="{source}" style="{style}"></iframe>'
