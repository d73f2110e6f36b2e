"""Every polynomial of the math library: what it approximates, where, and with which degree.

A weight turns an error of the polynomial into the relative error of the function that uses it
(the absolute error for lgamma and digamma), and that is the error which the fit minimizes.
"""

from dataclasses import dataclass

from mpmath import mp
from remez import Function, Real, round_to

BITS = {"f32": 24, "f64": 53}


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
        return BITS[self.type]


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


def acos_tail(u: Real) -> Real:
    """acos(1 - u / 2) = sqrt(u) (1 + u P(u))."""
    return (mp.acos(1 - u / 2) / mp.sqrt(u) - 1) / u


def erf_stretched(x: Real) -> Real:
    """The w for which erf(x) = w / sqrt(1 + w^2)."""
    return mp.erf(x) / mp.sqrt(1 - mp.erf(x) ** 2)


def erf(float_type: str, degree: int, high: float) -> Polynomial:
    """w = x + x P(x^2)."""
    target = of_square(lambda x: erf_stretched(x) / x - 1)
    # Where erf rounds to 1, the floor keeps w near enough its target for the result to be 1 too.
    floor = 4 * mp.mpf(2) ** -BITS[float_type]
    weight = of_square(lambda x: x / erf_stretched(x) * (1 - mp.erf(x) ** 2 + floor))
    return Polynomial("erf", float_type, degree, 0, high * high, target, weight)


def erfc(float_type: str, degree: int, high: float, center: float) -> Polynomial:
    """e^(-x^2) / erfc(x) = sqrt(pi) x + 1 + t P(t - center), where t = x / (x + 3)."""
    pivot = 3
    sqrt_pi = round_to(BITS[float_type], mp.sqrt(mp.pi))  # P makes up for this rounding.

    def divisor(t: Real) -> Real:
        x = pivot * t / (1 - t)
        return mp.exp(-x * x) / mp.erfc(x)

    def target(u: Real) -> Real:
        t = u + center
        return (divisor(t) - 1) / t - sqrt_pi * pivot / (1 - t)

    def weight(u: Real) -> Real:
        return (u + center) / divisor(u + center)

    end = high / (high + pivot)
    return Polynomial("erfc", float_type, degree, -center, end - center, target, weight)


def stirling_tail(x: Real) -> Real:
    """lgamma(x) = (x - 1/2) (log(x) - 1) + (log(2 pi) - 1) / 2 + P(1 / x^2) / x."""
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def digamma_tail(t: Real) -> Real:
    """digamma(y + 1/2) = log(y) + t P(t), where t = 1 / y^2."""
    y = 1 / mp.sqrt(t)
    return (mp.digamma(y + 0.5) - mp.log(y)) / t


# Each reduced range is a little wider than in theory, since the reduction itself rounds.
EXP_RANGE = 0.3467  # ln(2) / 2
LOG_RANGE = 0.1716  # (sqrt(2) - 1) / (sqrt(2) + 1)
SIN_RANGE = 1.577  # pi / 2
TAN_RANGE = 0.792  # pi / 4

POLYNOMIALS = [
    *family(
        "exp",
        (-EXP_RANGE, EXP_RANGE),
        lambda r: mp.expm1(r) / r,
        lambda r: r / mp.exp(r),
        f32=4,
        f64=10,
    ),
    *family(
        "expm1",
        (-EXP_RANGE, EXP_RANGE),
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.expm1(r),
        f32=4,
        f64=9,
    ),
    *even_tail("tanh", EXP_RANGE / 2, lambda r: r * mp.coth(r), f32=1, f64=4),
    *even_tail("sigmoid", EXP_RANGE, lambda r: r * mp.coth(r / 2), f32=1, f64=4),
    *odd_tail("sinh", EXP_RANGE, mp.sinh, f32=1, f64=4),
    *even_tail("cosh", EXP_RANGE, mp.cosh, f32=2, f64=4),
    *family(
        "log",
        (0, LOG_RANGE**2),
        of_square(lambda s: 2 * (mp.atanh(s) - s) / s**3),
        lambda t: t / 2,
        f32=2,
        f64=6,
    ),
    *odd_tail("sin", SIN_RANGE, mp.sin, f32=3, f64=7),
    *even_tail("tan", TAN_RANGE, lambda r: r * mp.cot(r), f32=3, f64=8),
    *odd_tail("asin", 0.5, mp.asin, f32=4, f64=11),
    *family("acos", (0, 2), acos_tail, lambda u: u / (1 + u * acos_tail(u)), f32=6, f64=17),
    *odd_tail("atan", 1, mp.atan, f32=7, f64=18),
    erf("f32", 8, high=4),
    erf("f64", 26, high=6),
    erfc("f32", 8, high=10.125, center=0),
    erfc("f64", 22, high=27.25, center=0.5),
    # pow_f32 takes its logarithm in f64: log2((1 + s) / (1 - s)) = s P(s^2).
    *family(
        "pow_log2",
        (0, LOG_RANGE**2),
        of_square(lambda s: 2 * mp.atanh(s) / s / mp.ln2),
        of_square(lambda s: s * mp.ln2 / (2 * mp.atanh(s))),
        f64=4,
    ),
    *family("pow_exp2", (-0.5, 0.5), lambda r: (2**r - 1) / r, lambda r: r / 2**r, f32=4),
    *family(
        "pow_atanh",
        (0, LOG_RANGE**2),
        of_square(lambda s: (mp.atanh(s) - s - s**3 / 3) / s**5),
        lambda t: t * t,
        f64=6,
    ),
    *family("lgamma", (-1, 1), lambda u: mp.loggamma(2 + u) / u, lambda u: u, f32=9, f64=24),
    *family(
        "stirling", (0, 0.25), of_square(lambda v: stirling_tail(1 / v)), mp.sqrt, f32=2, f64=11
    ),
    *family(
        "sinpi",
        (0, 0.25),
        of_square(mp.sincpi),
        of_square(lambda r: 1 / mp.sincpi(r)),
        f32=4,
        f64=8,
    ),
    *family("digamma", (0, 4 / 9), digamma_tail, lambda t: t, f32=3, f64=16),
    *family(
        "cotpi",
        (0, 0.25),
        of_square(lambda r: (1 / r - mp.pi * mp.cot(mp.pi * r)) / r),
        mp.sqrt,
        f32=5,
        f64=13,
    ),
]
