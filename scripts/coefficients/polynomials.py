"""Every polynomial of the math library: what it approximates, where, and with which degree.

A weight turns an error of the polynomial into the relative error of the function that uses it
(the absolute error for lgamma and digamma), and that is the error which the fit minimizes.
"""

from dataclasses import dataclass

from mpmath import mp
from remez import Function, Real


@dataclass(frozen=True)
class Polynomial:
    stem: str
    type: str
    degree: int
    low: float
    high: float
    target: Function
    weight: Function

    @property
    def name(self) -> str:
        return f"{self.stem}_poly_{self.type}"

    @property
    def bits(self) -> int:
        return {"f32": 24, "f64": 53}[self.type]


def family(
    stem: str, interval: tuple[float, float], target: Function, weight: Function, **degrees: int
) -> list[Polynomial]:
    """One polynomial for each type that is given a degree."""
    return [Polynomial(stem, t, degree, *interval, target, weight) for t, degree in degrees.items()]


def of_square(function: Function) -> Function:
    """An even function of x, as a function of t = x^2."""
    return lambda t: function(mp.sqrt(t))


def odd_tail(stem: str, high: float, function: Function, **degrees: int) -> list[Polynomial]:
    """function(x) = x + x^3 P(x^2) for |x| <= high."""
    target = of_square(lambda x: (function(x) - x) / x**3)
    weight = of_square(lambda x: x**3 / function(x))
    return family(stem, (0, high * high), target, weight, **degrees)


def even_tail(stem: str, high: float, function: Function, **degrees: int) -> list[Polynomial]:
    """function(x) = c + x^2 P(x^2) for |x| <= high, where the limit c at 0 is an integer."""
    at_zero = mp.nint(function(mp.mpf("1e-20")))
    target = of_square(lambda x: (function(x) - at_zero) / x**2)
    weight = of_square(lambda x: x**2 / function(x))
    return family(stem, (0, high * high), target, weight, **degrees)


# Each reduced range is a little wider than in theory, since the reduction itself rounds.
EXP_RANGE = 0.3467  # ln(2) / 2

POLYNOMIALS = [
    *family(
        "exp",
        (-EXP_RANGE, EXP_RANGE),
        lambda r: mp.expm1(r) / r,
        lambda r: r / mp.exp(r),
        f32=4,
        f64=10,
    ),
    *even_tail("tanh", EXP_RANGE / 2, lambda r: r * mp.coth(r), f32=1, f64=4),
]
