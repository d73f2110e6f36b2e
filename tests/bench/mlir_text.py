"""Writes linalg on tensors as a framework's export has it: one op for each step."""

from dataclasses import dataclass

Shape = tuple[int, ...]

IDENTITIES = {"arith.addf": "0.0", "arith.maximumf": "0xFF800000"}


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: Shape
    dtype: str

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{self.dtype}>"


def listed(tensors: tuple[Tensor, ...]) -> str:
    return f"{', '.join(it.name for it in tensors)} : {', '.join(it.type for it in tensors)}"


class Function:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, shape: Shape, dtype: str, text: str) -> Tensor:
        made = Tensor(f"%{len(self.lines)}", shape, dtype)
        self.lines.append(f"{made.name} = {text.replace('RESULT', made.type)}")
        return made

    def empty(self, shape: Shape, dtype: str) -> Tensor:
        return self.add(shape, dtype, "tensor.empty() : RESULT")

    def full(self, shape: Shape, dtype: str, number: str) -> Tensor:
        scalar = self.add((), dtype, f"arith.constant {number} : {dtype}")
        fill = f"ins({scalar.name} : {dtype}) outs({self.empty(shape, dtype).name} : RESULT)"
        return self.add(shape, dtype, f"linalg.fill {fill} -> RESULT")

    def named(
        self, op: str, shape: Shape, *inputs: Tensor, dtype: str = "", start: str = ""
    ) -> Tensor:
        dtype = dtype or inputs[0].dtype
        out = self.full(shape, dtype, start or ("0" if dtype[0] == "i" else "0.0"))
        return self.add(
            shape, dtype, f"{op} ins({listed(inputs)}) outs({listed((out,))}) -> RESULT"
        )

    def apply(self, op: str, *inputs: Tensor) -> Tensor:
        return self.add(inputs[0].shape, inputs[0].dtype, f"{op} {self.names(inputs)} : RESULT")

    def scalar(self, op: str, x: Tensor, number: float) -> Tensor:
        splat = self.add(x.shape, x.dtype, f"arith.constant dense<{number:.9e}> : RESULT")
        return self.apply(op, x, splat)

    def names(self, tensors: tuple[Tensor, ...]) -> str:
        return ", ".join(it.name for it in tensors)

    def moved(self, op: str, x: Tensor, shape: Shape, how: str) -> Tensor:
        out = self.empty(shape, x.dtype)
        return self.add(shape, x.dtype, f"{op} ins({listed((x,))}) outs({listed((out,))}) {how}")

    def broadcast(self, x: Tensor, shape: Shape, *axes: int) -> Tensor:
        return self.moved("linalg.broadcast", x, shape, f"dimensions = {list(axes)}")

    def transpose(self, x: Tensor, *order: int) -> Tensor:
        shape = tuple(x.shape[axis] for axis in order)
        return self.moved("linalg.transpose", x, shape, f"permutation = {list(order)}")

    def reduce(self, op: str, x: Tensor, *axes: int) -> Tensor:
        shape = tuple(size for axis, size in enumerate(x.shape) if axis not in axes)
        out = self.full(shape, x.dtype, IDENTITIES[op])
        operands = f"ins({listed((x,))}) outs({listed((out,))})"
        return self.add(
            shape, x.dtype, f"linalg.reduce {{ {op} }} {operands} dimensions = {list(axes)}"
        )

    def softmax(self, x: Tensor) -> Tensor:
        operands = f"ins({listed((x,))}) outs({listed((self.empty(x.shape, x.dtype),))})"
        text = f"linalg.softmax dimension({len(x.shape) - 1}) {operands} -> RESULT"
        return self.add(x.shape, x.dtype, text)

    def text(self, inputs: list[Tensor], result: Tensor) -> str:
        parameters = ", ".join(f"{it.name}: {it.type}" for it in inputs)
        body = "".join(f"  {line}\n" for line in self.lines)
        end = f"  return {result.name} : {result.type}\n"
        return f"func.func @main({parameters}) -> {result.type} {{\n{body}{end}}}\n"
