"""Makes a request's source of what a person has. A framework is imported only for its own."""

import importlib
import os
import re
import sys
import urllib.parse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .arrays import Json
from .errors import LowerdeckError
from .server import Server

# The torch dialect has these, but lowers only their parts.
SPELT_OUT = """_native_batch_norm_legit_no_training _native_batch_norm_legit
    _native_batch_norm_legit_functional native_group_norm native_layer_norm instance_norm
    lstm gru rnn_tanh rnn_relu upsample_bilinear2d upsample_bicubic2d"""


@dataclass
class Export:
    request: Json
    # As the entry takes them.
    inputs: list[object]


def export(
    program: object, inputs: Sequence[object], server: Server, toolchain: str | None
) -> Export:
    torch = sys.modules.get("torch")
    if isinstance(program, os.PathLike):
        return Export(_of_file(Path(program), server, toolchain), list(inputs))
    if isinstance(program, str):
        return Export(_of_text(program), list(inputs))
    if torch and isinstance(program, torch.nn.Module):
        return _of_torch(torch, program, inputs)
    if callable(program):
        return _of_jax(program, inputs)
    raise TypeError(f"a program is a function, a module, a path or a text, not {type(program)}")


def _of_text(text: str) -> Json:
    lines = (line.strip() for line in text.removeprefix("\ufeff").splitlines())
    first = next((line for line in lines if line and not line.startswith("#")), "")
    is_graph = first.split("{")[0].strip(" :") in ("node", "library", "versions")
    return {"source": text, "language": "graphdef" if is_graph else "mlir"}


def _of_file(path: Path, server: Server, toolchain: str | None) -> Json:
    reader = urllib.parse.urlencode({"toolchain": toolchain or ""})
    routes = {".mlirbc": f"bytecode/text?{reader}", ".pb": "graphs/text"}
    route = routes.get(path.suffix.lower())
    return _of_text(server.text(route, path.read_bytes()) if route else path.read_text("utf-8"))


def _imported(name: str, extra: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise LowerdeckError(f"this needs `{name}`: pip install 'lowerdeck[{extra}]'") from error


def _of_jax(function: Any, inputs: Sequence[object]) -> Export:
    jax = _imported("jax", "jax")
    # JAX would leave out the arguments that the function does not read.
    lowered = jax.jit(function, keep_unused=True).trace(*inputs).lower(lowering_platforms=("cpu",))
    # These have the types that it was traced for: a float64 is a float32 unless x64 is on.
    leaves = [jax.numpy.asarray(it) for it in jax.tree.leaves(inputs)]
    return Export({"source": lowered.as_text()}, list(leaves))


def _of_torch(torch: Any, module: Any, inputs: Sequence[object]) -> Export:
    importing = _imported("iree.compiler.extras.fx_importer", "torch")
    tree = importlib.import_module("torch.utils._pytree")
    decompositions = importlib.import_module("torch._decomp").get_decompositions
    tensors = tree.tree_map(torch.as_tensor, tuple(inputs))
    program, names = torch.export.export(module, tensors), set(SPELT_OUT.split())
    # PyTorch spells out the ops that the dialect lacks, and their parts may be such ops again.
    while True:
        ops = [getattr(torch.ops.aten, name) for name in sorted(names)]
        defaults = torch.export.default_decompositions().items()
        table = {op: way for op, way in defaults if op.overloadpacket in ops} | decompositions(ops)
        importer = importing.FxImporter()
        importer.import_frozen_program(program.run_decompositions(table))
        source = str(importer.module)
        lacking = set(re.findall(r'torch\.operator "torch\.aten\.(\w+)', source))
        if lacking <= names:
            return Export({"source": source}, tree.tree_leaves(tensors))
        names |= lacking
