"""Templates in `mhlo` and `chlo`, of the kind that TensorFlow has today, against NumPy and SciPy.

Each is tried on one of its types. TYPES=all tries them all.
"""

import os
import unittest

import lowerdeck
import numpy as np
from scipy import special

F, C, B = "float16 float32 float64 ", "complex64 complex128 ", "bool "
S, U = "int8 int16 int32 int64 ", "uint8 uint16 uint32 uint64 "
WIDE = "float32 float64"

# The function's name, its types, its expression with the operands first, and the answer. In an
# expression, a capitalized word is a comparison, `like:N` a `constant_like`, and a number a scalar.
# fmt: off
ROWS = [
    ("Abs", F + S, "x abs", np.abs),
    ("ComplexAbs", C, "x abs", np.abs),
    ("Angle", C, "x imag x real atan2", np.angle),
    ("Real", C, "x real", np.real),
    ("Imag", C, "x imag", np.imag),
    ("Conj", C, "x conj", np.conj),
    ("Complex", WIDE, "x y complex", lambda x, y: x + 1j * y),
    ("Acos", F, "x acos", np.arccos),
    ("Acosh", F, "x acosh", np.arccosh),
    ("Asin", F, "x asin", np.arcsin),
    ("Asinh", F, "x asinh", np.arcsinh),
    ("Atan", F, "x atan", np.arctan),
    ("Atanh", F, "x atanh", np.arctanh),
    ("Cos", F + C, "x cosine", np.cos),
    ("Cosh", F + C, "x cosh", np.cosh),
    ("Sin", F + C, "x sine", np.sin),
    ("Sinh", F + C, "x sinh", np.sinh),
    ("Tan", F + C, "x tan", np.tan),
    ("Tanh", F, "x tanh", np.tanh),
    ("Exp", F + C, "x exponential", np.exp),
    ("Expm1", F, "x exponential_minus_one", np.expm1),
    ("Log", F, "x log", np.log),
    ("Log1p", F, "x log_plus_one", np.log1p),
    ("Sqrt", F, "x sqrt", np.sqrt),
    ("Rsqrt", F, "x rsqrt", lambda x: 1 / np.sqrt(x)),
    ("Sigmoid", F, "x logistic", lambda x: 1 / (1 + np.exp(-x))),
    ("Erf", F, "x erf", special.erf),
    ("Erfc", F, "x erfc", special.erfc),
    ("Lgamma", F, "x abs 1 add lgamma", lambda x: special.gammaln(abs(x) + 1)),
    ("Digamma", F, "x abs 1 add digamma", lambda x: special.digamma(abs(x) + 1)),
    ("Zeta", WIDE, "x abs 2 add y abs 1 add zeta",
        lambda x, y: special.zeta(abs(x) + 2, abs(y) + 1)),
    ("Polygamma", WIDE, "x abs floor y abs 1 add polygamma",
        lambda x, y: special.polygamma(np.floor(abs(x)), abs(y) + 1)),
    ("NextAfter", WIDE, "x y next_after x subtract sign",
        lambda x, y: np.sign(np.nextafter(x, y) - x)),
    ("Ceil", F, "x ceil", np.ceil),
    ("Floor", F, "x floor", np.floor),
    ("Round", S, "x", lambda x: x),
    ("Neg", F + C + S, "x negate", np.negative),
    ("Sign", F + C + S, "x sign", np.sign),
    ("Square", F + S + U, "x x multiply", np.square),
    ("Reciprocal", F + C, "1 x divide", lambda x: 1 / x),
    ("OnesLike", F + C + S + U + B, "x like:1", np.ones_like),
    ("ZerosLike", F + C + S + U + B, "x like:0", np.zeros_like),
    ("IsFinite", F, "x log is_finite", lambda x: x > 0),
    ("IsInf", F, "x log is_inf", lambda x: x == 0),
    ("IsNan", F, "x log x log NE", lambda x: x < 0),
    ("Invert", S, "x not", np.invert),
    ("LogicalNot", B, "x not", np.invert),
    ("Relu", F + S + U, "0 x maximum", lambda x: np.maximum(x, 0)),
    ("ReluGrad", F, "y y like:0 GT x y like:0 select", lambda x, y: np.where(y > 0, x, 0 * x)),
    ("Elu", F, "x x like:0 GT x x exponential_minus_one select",
        lambda x: np.where(x > 0, x, np.expm1(x))),
    ("Softsign", F, "x x like:1 x abs add divide", lambda x: x / (1 + abs(x))),
    ("Softplus", F, "x 2 log negate LT x exponential x exponential log_plus_one select",
        lambda x: np.where(x < -np.log(2), np.exp(x), np.log1p(np.exp(x)))),
    ("AddV2", F + C + S, "x y add", np.add),
    ("Sub", F + C + S + U, "x y subtract", np.subtract),
    ("Mul", F + C + S, "x y multiply", np.multiply),
    ("Div", F + C, "x y divide", np.divide),
    ("Div", S + U, "x y divide", lambda x, y: np.trunc(x / y)),
    ("Pow", F, "x abs y power", lambda x, y: abs(x) ** y),
    ("Pow", S, "x y abs power", lambda x, y: x ** abs(y)),
    ("Atan2", F, "x y atan2", np.arctan2),
    ("Maximum", F + S + U, "x y maximum", np.maximum),
    ("Minimum", F + S + U, "x y minimum", np.minimum),
    ("FloorDiv", F, "x y divide floor", lambda x, y: np.floor(x / y)),
    ("FloorMod", U, "x y remainder", np.mod),
    ("FloorMod", F + S, ("x y remainder 0 NE y 0 LT x y remainder 0 LT NE and "
        "y x y remainder add x y remainder select"), np.mod),
    ("TruncateDiv", F, "x y divide 0 LT x y divide ceil x y divide floor select",
        lambda x, y: np.trunc(x / y)),
    ("DivNoNan", F + C, "x 0 EQ 0 y x divide select", lambda x, y: np.where(x == 0, 0, y / x)),
    ("Xlogy", F + C, "x 0 EQ x x y log multiply select",
        lambda x, y: np.where(x == 0, x, x * np.log(y))),
    ("Xlog1py", F + C, "x 0 EQ x x y log_plus_one multiply select",
        lambda x, y: np.where(x == 0, x, x * np.log1p(y))),
    ("Equal", F + C + S + B, "x y EQ", np.equal),
    ("NotEqual", F + C + S + B, "x y NE", np.not_equal),
    ("Less", F + S + U, "x y LT", np.less),
    ("LessEqual", F + S + U, "x y LE", np.less_equal),
    ("Greater", F + S + U, "x y GT", np.greater),
    ("GreaterEqual", F + S + U, "x y GE", np.greater_equal),
    ("BitwiseAnd", S + B, "x y and", np.bitwise_and),
    ("BitwiseOr", S + B, "x y or", np.bitwise_or),
    ("BitwiseXor", S, "x y xor", np.bitwise_xor),
    ("LeftShift", S, "x y abs shift_left", lambda x, y: x << abs(y)),
    ("RightShift", S, "x y abs shift_right_arithmetic", lambda x, y: x >> abs(y)),
    ("RightShift", U, "x y shift_right_logical", np.right_shift),
    ("SelectV2", F + C + S + U + B, "x y EQ y x select", lambda x, y: x + np.zeros_like(y)),
]
OF_CHLO = ["acos", "acosh", "asin", "asinh", "atan", "atanh", "conj", "cosh", "sinh", "erf", "erfc",
    "lgamma", "digamma", "is_inf"]
PAIRS = ["add", "subtract", "multiply", "divide", "remainder", "power", "atan2", "maximum", "minimum",
    "and", "or", "xor", "complex", "shift_left", "shift_right_arithmetic", "shift_right_logical",
    "next_after", "zeta", "polygamma"]
# fmt: on


def literal(number, dtype):
    forms = {"f": "{}.0", "c": "({}.0,0.0)"}
    return forms.get(dtype.kind, "{}").format(number)


def expression(words, dtype, operands):
    """Its lines, and its result. A value is a name, an element type and what its shape begins with."""
    lines, stack = [], []

    def of(value):
        return f"tensor<{value[2]}{value[1]}>"

    for at, word in enumerate(words.split()):
        if word in operands:
            stack.append(operands[word])
            continue
        count = 3 if word == "select" else 2 if word in PAIRS or word.isupper() else 1
        taken = [] if word.isdigit() else [stack.pop() for _ in range(count)][::-1]
        element = taken[-1][1] if taken else "elem_type"
        if word.isupper() or word.startswith("is_"):
            element = "i1"
        elif word == "complex" or (word in ("abs", "real", "imag") and dtype.kind == "c"):
            element = "output_type"
        result = (f"%v{at}", element, max((it[2] for it in taken), key=len, default=""))
        names = ", ".join(it[0] for it in taken)
        types = f"({', '.join(map(of, taken))}) -> {of(result)}"
        if word.isdigit():
            op = f"mhlo.constant dense<{literal(word, dtype)}> : {of(result)}"
        elif word.startswith("like:"):
            value = literal(word[5:], dtype)
            if dtype.kind == "c":
                value = f"#complex.number<:scalar_type {word[5:]}.0, 0.0>"
            op = f'"chlo.constant_like"({names}) {{value = {value} : elem_type}} : {types}'
        elif word.isupper():
            way = f"comparison_direction = #chlo<comparison_direction {word}>"
            op = f"chlo.broadcast_compare {names} {{{way}}} : {types}"
        elif count > 1:
            op = f"chlo.broadcast_{word} {names} : {types}"
        elif word in OF_CHLO:
            op = f"chlo.{word} {names} : {of(taken[0])} -> {of(result)}"
        else:
            op = f"mhlo.{word} {names} : {types if element != taken[0][1] else of(result)}"
        lines.append(f"{result[0]} = {op}")
        stack.append(result)
    return lines, stack.pop()


ANY, OUT, SHAPE = "tensor<*xelem_type>", "tensor<*xoutput_type>", "tensor<?xindex>"


def branch(words, dtype, ranks):
    """The expression on views of these ranks: one element, all in a row, or the least shape."""
    lines, operands = [], {}
    for at, (name, rank) in enumerate(zip("xy", ranks, strict=False)):
        view, sizes = (f"%{name}_seen", "elem_type", "?x" * rank), f"tensor<{rank}xindex>"
        if rank == 1:
            lines += [f"%{name}_sizes = tensor.from_elements %{name}_count : {sizes}"]
        elif rank:
            lines += [
                f"%{name}_padded = shape.broadcast %least#{at}, %ones : {SHAPE}, {sizes} -> {SHAPE}",
                f"%{name}_sizes = tensor.cast %{name}_padded : {SHAPE} to {sizes}",
            ]
        reshape = f"dynamic_reshape %{name}, %{name}_sizes : ({ANY}, {sizes})"
        reshape = reshape if rank else f"reshape %{name} : ({ANY})"
        lines += [f"{view[0]} = mhlo.{reshape} -> tensor<{view[2]}elem_type>"]
        operands[name] = view
    more, (name, element, shape) = expression(words, dtype, operands)
    return "\n".join(
        [*lines, *more, f"%cast = tensor.cast {name} : tensor<{shape}{element}> to {OUT}"]
    )


def template(name, words, dtype, for_one=None):
    """`for_one` takes the place of the expression where x has one element."""
    names = "xy" if "y" in words.split() else "x"
    lines = [
        f"%{it}_shape = shape.shape_of %{it} : {ANY} -> {SHAPE}\n"
        f"%{it}_count = shape.num_elements %{it}_shape : {SHAPE} -> index"
        for it in names
    ]
    both = f"%x_shape, %y_shape : {SHAPE}, {SHAPE} ->"
    if names == "x":
        lines += [branch(words, dtype, [1])]
    else:
        lines += [
            f"""%c1 = arith.constant 1 : index
            %ones = shape.const_shape [1, 1, 1] : tensor<3xindex>
            %is_one = arith.cmpi eq, %x_count, %c1 : index
            %any = scf.if %is_one -> ({OUT}) {{
              {branch(for_one or words, dtype, [0, 1])}
              scf.yield %cast : {OUT}
            }} else {{
              %least:2 = mhlo.minimum_broadcast_shapes {both} {SHAPE}, {SHAPE}
              {branch(words, dtype, [3, 3])}
              scf.yield %cast : {OUT}
            }}
            %shape = shape.broadcast {both} {SHAPE}"""
        ]
    result = "%cast, %x_shape" if names == "x" else "%any, %shape"
    parameters = ", ".join(f"%{it}: {ANY}" for it in names)
    return "\n".join(
        [
            f"func.func @{name}_platform_elem_type_output_type({parameters}) -> {OUT}",
            "attributes {llvm.emit_c_interface, tf_entry} {",
            *lines,
            f"%r = mhlo.dynamic_reshape {result} : ({OUT}, {SHAPE}) -> {OUT}",
            f"return %r : {OUT} }}",
        ]
    )


def operands_for(random, dtype):
    """The second has no zero."""
    x, y = random.integers(-6, 7, (2, 1, 9)), random.choice([-3, -2, 1, 2, 3], (3, 1))
    if dtype.kind in "fc":
        x, y = x / 4, y / 2
    if dtype.kind == "c":
        x, y = x * (1 + 0.5j), y * (0.5 - 1j)
    if dtype.kind in "ub":
        x, y = (x > 0, y > 0) if dtype.kind == "b" else (abs(x), abs(y))
    return x.astype(dtype), y.astype(dtype)


class Templates(unittest.TestCase):
    def test_each_is_one_expression_and_gives_its_answer(self):
        random = np.random.default_rng(0)
        for name, types, words, answer in ROWS:
            every = os.environ.get("TYPES") == "all"
            for dtype in map(np.dtype, types.split() if every else [random.choice(types.split())]):
                with self.subTest(f"{name} of {dtype}"), np.errstate(all="ignore"):
                    inputs = operands_for(random, dtype)[: 1 + ("y" in words.split())]
                    trace = lowerdeck.compile(template(name, words, dtype), *inputs)
                    self.assertNotIn("scf.if", trace.after("hlo-drop-ranks"))
                    found = trace.outputs[0]
                    wanted = np.asarray(answer(*inputs)).astype(found.dtype)
                    near = 4 * np.finfo(found.dtype).eps if found.dtype.kind in "fc" else 0
                    np.testing.assert_allclose(found, wanted, near, near, strict=True)

    def test_a_branch_that_was_edited_keeps_its_meaning(self):
        source = template("AddV2", "x y add", np.dtype("float32"), for_one="x y subtract")
        y = np.float32([[1, 2, 3]])
        for x, wanted in ((np.float32([10]), 10 - y), (y.T, y.T + y)):
            np.testing.assert_array_equal(lowerdeck.compile(source, x, y).outputs[0], wanted)
