"""Writes a fitted polynomial as an MLIR function."""

from polynomials import Polynomial
from remez import Real, fit, round_to

# From this degree on, one chain of dependent FMAs is slower than two and a multiplication.
TWO_CHAINS_FROM = 9
# The lowest terms decide the rounding error, so they stay in Horner's order.
HORNER_TERMS = 2


def derive(polynomial: Polynomial) -> str:
    p = polynomial
    fitted = fit(p.target, p.weight, p.low, p.high, p.degree, p.bits)
    summary = f"Degree {p.degree} on [{p.low:.6g}, {p.high:.6g}], error {float(fitted.error):.1e}"
    body = [
        f"// {summary}. Derived by scripts/coefficients.",
        *(
            f"%c{i} = arith.constant {literal(c, p.bits)} : {p.type}"
            for i, c in enumerate(fitted.coefficients)
        ),
        *evaluation(p.degree, p.type),
        f"return %p0 : {p.type}",
    ]
    header = f"func.func private @{p.name}(%t: {p.type}) -> {p.type} {{"
    return "\n".join([header, *(f"  {line}" for line in body), "}"])


def evaluation(degree: int, float_type: str) -> list[str]:
    """Leaves the value in %p0. Each %pN is a partial sum that starts at coefficient N."""
    lines = []

    def chain(indices: range, variable: str, total: str) -> str:
        for i in indices:
            lines.append(f"%p{i} = math.fma {total}, {variable}, %c{i} : {float_type}")
            total = f"%p{i}"
        return total

    if degree < TWO_CHAINS_FROM:
        chain(range(degree - 1, -1, -1), "%t", f"%c{degree}")
        return lines
    lines.append(f"%t2 = arith.mulf %t, %t : {float_type}")
    for top in (degree, degree - 1):
        chain(range(top - 2, HORNER_TERMS - 1, -2), "%t2", f"%c{top}")
    lines.append(f"%tail = math.fma %p{HORNER_TERMS + 1}, %t, %p{HORNER_TERMS} : {float_type}")
    chain(range(HORNER_TERMS - 1, -1, -1), "%t", "%tail")
    return lines


def literal(value: Real, bits: int) -> str:
    """The shortest decimal that reads back as `value`, with the point that MLIR requires."""
    decimals = (float(f"{float(value):.{digits}e}") for digits in range(17))
    text = repr(next(d for d in decimals if round_to(bits, d) == value))
    return text if "." in text else text.replace("e", ".0e")
