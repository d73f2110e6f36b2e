"""Every f32 and f64 kernel beside the fastest of TensorFlow, XLA and NumPy."""

import math
import statistics

import numpy as np
import peers
import special
from lowerdeck import Json, Server
from timing import show, verdict

# Elements, and how many calls to time.
SIZES = {1 << 20: 100, 1 << 24: 15}
DTYPES = {"f32": "float32", "f64": "float64", "i1": "bool", "i32": "int32"}

# The kernels that the goldens bound in ulp; the others are exact.
MATH = (
    "acos acosh asin asinh atan atan2 atanh cos cosh digamma erf erfc exp expm1 lgamma log log1p "
    "pow rsqrt sigmoid sin sinh squared_difference tan tanh"
)

# Where a function is defined and commonly used, if that is not from -4 to 4.
RANGES = {
    (-1.0, 1.0): "acos asin atanh",
    (1.0, 20.0): "acosh",
    (0.01, 20.0): "digamma lgamma log log1p rsqrt sqrt",
    (0.1, 4.0): "pow",
}


def compare(server: Server, kernel: Json, dtype: str, output: str, count: int) -> float:
    name, repeat = kernel["name"], SIZES[count]
    low, high = next((key for key, names in RANGES.items() if name in names.split()), (-4.0, 4.0))
    shapes = [[count]] * (kernel["source"].split("->")[0].count("tensor<"))
    if name == "bias_add":
        shapes = [[count // 1024, 1024], [1024]]
    random = np.random.default_rng(1)
    arrays = [random.uniform(low, high, shape).astype(DTYPES[dtype]) for shape in shapes]
    times = peers.time_all(name, kernel["op"], arrays, DTYPES[output], repeat)
    inputs = [{"shape": shape, "fill": "random", "low": low, "high": high} for shape in shapes]
    request = {"kernel": name, "elem_type": dtype, "output_type": output}
    ours = server.seconds_per_call(request, inputs, repeat)
    best = min(times, key=lambda peer: times[peer])
    ratio = times[best] / ours
    figures = f"{show(ours):>9}  {show(times[best]):>9} {best:10}  {ratio:5.2f}"
    print(f"{name:18} {dtype} {output:3} {count >> 20:2}M  {figures}", flush=True)
    return ratio


def measure(server: Server, only: list[str]) -> None:
    print(peers.VERSIONS)
    ratios: dict[tuple[str, str, int], float] = {}
    for kernel in server.get("/api/v1/kernels")["kernels"]:
        for pair in kernel["types"]:
            name, dtype, output = kernel["name"], pair["elem_type"], pair["output_type"]
            if dtype in ("f32", "f64") and output in DTYPES and (name in only or not only):
                label = f"{dtype} to {output}" if name == "cast" else dtype
                for count in SIZES:
                    ratios[name, label, count] = compare(server, kernel, dtype, output, count)

    if of_math := [ratio for (name, _, _), ratio in ratios.items() if name in MATH.split()]:
        mean = math.exp(statistics.fmean(map(math.log, of_math)))
        verdict("geometric mean of the math functions", f"{mean:.2f}", "1.5", mean >= 1.5)
    if ratios:
        (name, dtype, count), worst = min(ratios.items(), key=lambda item: item[1])
        slow = sum(ratio < 0.8 for ratio in ratios.values())
        figures = f"{worst:.2f}, {name} {dtype} at {count >> 20}M; {slow} of {len(ratios)} below"
        verdict("the worst kernel", figures, "0.8", worst >= 0.8)
    if "special" in only or not only:
        special.measure(server)
