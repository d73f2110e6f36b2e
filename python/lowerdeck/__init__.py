"""Lowers a JAX function, a PyTorch module or MLIR on a Lowerdeck server, and runs it.

trace = lowerdeck.compile(jax.numpy.tanh, x)
trace.outputs[0]    # a NumPy array
trace.share()       # a link to every pass's IR
"""

from typing import Any

from .arrays import to_numpy
from .errors import CompileError, LowerdeckError, ServerError
from .exports import export
from .local import default_server
from .server import Server
from .trace import Diagnostic, Step, Trace

__all__ = [
    "CompileError",
    "Diagnostic",
    "LowerdeckError",
    "Server",
    "ServerError",
    "Step",
    "Trace",
    "compile",
]


def compile(
    program: object,
    *inputs: object,
    server: Server | str | None = None,
    run: bool | dict[str, Any] | None = None,
    check: bool = True,
    **fields: Any,
) -> Trace:
    """Lowers a program, and runs it on the inputs.

    `program` is a function that JAX can trace, a `torch.nn.Module`, a path, or the text of MLIR or
    of a GraphDef. A text is run if it has inputs or takes none, unless `run` says otherwise.
    `run` may also hold fields of the API's `run`, such as `{"repeat": 10}`, and `fields` are those
    of its request, such as `pipeline="plain"` or `target="gpu"`.

    `server` is by default `$LOWERDECK_SERVER`, or else one that is started for this process.
    With `check`, a trace that has an error raises `CompileError`.
    """
    host = Server(server) if isinstance(server, str) else server or default_server()
    exported = export(program, inputs, host, fields.get("toolchain"))
    arrays = [to_numpy(it) for it in exported.inputs]
    request = {**exported.request, **fields}
    if "xelem_type" in request["source"] and arrays:
        # A condition comes before the values that it chooses from.
        request.setdefault("elem_type", min(arrays, key=lambda it: it.dtype == bool).dtype.name)

    settings = run if isinstance(run, dict) else {}
    if run is None and not arrays:
        trace = Trace(host, *host.compile(request, None, []))
        if trace.errors or not trace.takes_no_inputs:
            return trace.checked() if check else trace
    wanted = None if run is False else settings
    given = [] if run is False else exported.inputs
    trace = Trace(host, *host.compile(request, wanted, given))
    return trace.checked() if check else trace
