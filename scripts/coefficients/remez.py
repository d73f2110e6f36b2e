"""Weighted minimax polynomials, by the Remez exchange on a fixed grid."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath has no type annotations.
Function: TypeAlias = Callable[[Real], Real]

# The powers of t are an ill-conditioned basis: degree 25 uses up about 100 bits.
mp.prec = 256

# Even, so that no point falls on the middle of an interval, where a target may be 0/0.
GRID_POINTS = 400
MAX_EXCHANGES = 30
# The best possible error lies between the lowest and the highest peak.
LEVEL_ENOUGH = 1.01
# The rounding of later coefficients is too small to be worth a refit.
REFITS = 2


@dataclass(frozen=True)
class Sample:
    t: Real
    target: Real
    weight: Real


@dataclass(frozen=True)
class Fit:
    coefficients: list[Real]  # The constant term first.
    error: Real  # The largest weighted error on the grid.


def fit(target: Function, weight: Function, low: Real, high: Real, degree: int, bits: int) -> Fit:
    """Minimizes |weight * (P - target)| over P with coefficients of `bits` significant bits."""
    samples = [Sample(t, target(t), abs(weight(t))) for t in chebyshev_points(low, high)]
    candidates = []
    settled: list[Real] = []
    rest = samples
    # Round one coefficient at a time, so that the later ones can make up for its rounding.
    while len(settled) <= min(degree, REFITS):
        free = [round_to(bits, c) for c in minimax(rest, degree - len(settled))]
        error = max(abs(e) for e in errors(settled + free, samples))
        candidates.append(Fit(settled + free, error))
        settled.append(free[0])
        rest = [Sample(s.t, (s.target - free[0]) / s.t, s.weight * abs(s.t)) for s in rest]
    return min(candidates, key=lambda candidate: candidate.error)


def round_to(bits: int, value: Real) -> Real:
    with mp.workprec(bits):
        return +mp.mpf(value)


def chebyshev_points(low: Real, high: Real) -> list[Real]:
    """Crowds towards the ends, as the extrema of the error do, and leaves the ends out."""
    middle, radius = (mp.mpf(low) + high) / 2, (mp.mpf(high) - low) / 2
    turns = (mp.mpf(2 * i + 1) / (2 * GRID_POINTS) for i in range(GRID_POINTS))
    return [middle - radius * mp.cospi(turn) for turn in turns]


def errors(coefficients: list[Real], samples: list[Sample]) -> list[Real]:
    return [s.weight * (horner(coefficients, s.t) - s.target) for s in samples]


def horner(coefficients: list[Real], t: Real) -> Real:
    total = mp.zero
    for coefficient in reversed(coefficients):
        total = total * t + coefficient
    return total


def minimax(samples: list[Sample], degree: int) -> list[Real]:
    count = degree + 2
    reference = [(2 * i + 1) * len(samples) // (2 * count) for i in range(count)]
    for _ in range(MAX_EXCHANGES):
        coefficients = level([samples[i] for i in reference])
        error = errors(coefficients, samples)
        peaks = alternating_peaks(error, count)
        sizes = [abs(error[i]) for i in peaks]
        if len(peaks) < count or max(sizes) < LEVEL_ENOUGH * min(sizes):
            break
        reference = peaks
    return coefficients


def level(reference: list[Sample]) -> list[Real]:
    """The polynomial whose weighted error has one size and alternating signs on `reference`."""
    points = [s.t for s in reference]
    targets = divided_differences(points, [s.target for s in reference])
    ripple = divided_differences(points, [(-1) ** i / s.weight for i, s in enumerate(reference)])
    # This much ripple cancels the highest term of the interpolant.
    size = targets[-1] / ripple[-1]
    coefficients: list[Real] = []
    for i in reversed(range(len(points) - 1)):
        shifted = [targets[i] - size * ripple[i], *coefficients]
        coefficients = [a - points[i] * b for a, b in zip(shifted, [*coefficients, 0], strict=True)]
    return coefficients


def divided_differences(points: list[Real], values: list[Real]) -> list[Real]:
    table = list(values)
    for order in range(1, len(points)):
        for i in reversed(range(order, len(points))):
            table[i] = (table[i] - table[i - 1]) / (points[i] - points[i - order])
    return table


def alternating_peaks(error: list[Real], count: int) -> list[int]:
    """The indices of at most `count` extrema of alternating sign, the largest among them."""
    peaks = [0]
    for i, value in enumerate(error):
        if (value > 0) != (error[peaks[-1]] > 0):
            peaks.append(i)
        elif abs(value) > abs(error[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(error[peaks[0]]) < abs(error[peaks[-1]]) else -1)
    return peaks
