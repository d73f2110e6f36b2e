"""Arrays as the API has them: a type's name, a shape, and little-endian bytes."""

import sys
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]


def to_numpy(value: object) -> Array:
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        tensor = value.detach().cpu().resolve_conj().resolve_neg().contiguous()
        name = str(tensor.dtype).removeprefix("torch.")
        if not hasattr(ml_dtypes, name):
            return np.asarray(tensor.numpy())
        # PyTorch gives NumPy only the types that it has by itself.
        raw = tensor.reshape(-1).view(torch.uint8).numpy()
        return np.asarray(raw.view(getattr(ml_dtypes, name)).reshape(tensor.shape))
    return np.asarray(value)


def describe(value: object) -> tuple[Json, memoryview | None]:
    """An input of a request, and its frame if it takes one.

    Python's own numbers and lists have no element type, so they take that of their parameter.
    """
    array = to_numpy(value)
    if array.dtype.kind in "OSUMm":
        raise TypeError(f"an input must be of numbers, and this is of {array.dtype}")
    if isinstance(value, bool | int | float | complex | list | tuple) and not isinstance(
        value, np.generic
    ):
        return {"shape": array.shape, "data": [_number(it) for it in array.ravel().tolist()]}, None
    flat = np.ascontiguousarray(array, array.dtype.newbyteorder("=")).reshape(-1)
    return {"dtype": array.dtype.name, "shape": array.shape}, flat.view(np.uint8).data


def _number(number: complex) -> object:
    if isinstance(number, complex):
        return [_number(number.real), _number(number.imag)]
    return str(number) if isinstance(number, float) and not np.isfinite(number) else number


def dtype_of(name: str) -> np.dtype[Any]:
    """For the API's name of a type of numbers."""
    if name == "i1":
        return np.dtype(bool)
    if name.startswith("f8"):
        # `ml_dtypes` has made these names known to NumPy.
        return np.dtype(f"float8_{name[2:]}")
    kind = name.rstrip("0123456789")
    kinds = {"i": "int", "ui": "uint", "f": "float", "bf": "bfloat", "c": "complex"}
    return np.dtype(kinds[kind] + name.removeprefix(kind))
