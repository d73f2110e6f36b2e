// What each kernel should compute, in long double, which has 11 more bits than f64 on x86-64.

#include <complex.h>
#include <math.h>

typedef long double Real;
typedef long double complex Complex;

static const Real PI = 3.14159265358979323846264338327950288L;

static Real digamma(Real x) {
  if (x <= 0 && x == floorl(x))
    return x == 0 ? -1 / x : NAN;
  if (x < 0)
    return digamma(1 - x) - PI / tanl(PI * (x - roundl(x)));
  Real sum = 0;
  for (; x < 40; x++)
    sum -= 1 / x;
  // The Bernoulli numbers B(2k) over 2k.
  const Real t = 1 / (x * x);
  const Real tail = 1.0L / 120 - t * (1.0L / 252 - t * (1.0L / 240 - t / 132));
  return sum + logl(x) - 0.5L / x - t * (1.0L / 12 - t * tail);
}

static Complex complex_expm1(Complex z) {
  const Real x = creall(z), y = cimagl(z), half = sinl(y / 2);
  return CMPLXL(expm1l(x) * cosl(y) - 2 * half * half, expl(x) * sinl(y));
}

static Complex complex_log1p(Complex z) {
  const Real x = creall(z), y = cimagl(z);
  return cabsl(z) > 0.5L ? clogl(1 + z) : CMPLXL(log1pl(x * (2 + x) + y * y) / 2, atan2l(y, 1 + x));
}

// Near a pole, 1 + exp(-z) would lose more bits than long double has to spare.
static Complex complex_sigmoid(Complex z) {
  const Real x = creall(z), y = cimagl(z), half = cosl(y / 2);
  if (fabsl(x) > 1)
    return 1 / (1 + cexpl(-z));
  return 1 / CMPLXL(expm1l(-x) * cosl(y) + 2 * half * half, -expl(-x) * sinl(y));
}

// Each row: the op, its bound in ulp (0.5 is correct rounding), and its value. A third value is a
// quicker one in double, which is still wide enough for f32.

#define REAL_UNARY(ROW)                                                 \
  ROW(Abs, 0, fabsl(x), fabs(x))                                        \
  ROW(Neg, 0, -x, -x)                                                   \
  ROW(Sign, 0, x > 0 ? 1 : x < 0 ? -1 : x, x > 0 ? 1 : x < 0 ? -1 : x)  \
  ROW(Relu, 0, x < 0 ? 0 : x, x < 0 ? 0 : x)                            \
  ROW(Ceil, 0, ceill(x), ceil(x))                                       \
  ROW(Floor, 0, floorl(x), floor(x))                                    \
  ROW(Rint, 0, rintl(x), rint(x))                                       \
  ROW(Round, 0, rintl(x), rint(x))                                      \
  ROW(Square, 0.5, x * x, x * x)                                        \
  ROW(Reciprocal, 0.5, 1 / x, 1 / x)                                    \
  ROW(Sqrt, 0.5, sqrtl(x), sqrt(x))                                     \
  ROW(Rsqrt, 4, 1 / sqrtl(x), 1 / sqrt(x))                              \
  ROW(Exp, 4, expl(x), exp(x))                                          \
  ROW(Expm1, 4, expm1l(x), expm1(x))                                    \
  ROW(Log, 4, logl(x), log(x))                                          \
  ROW(Log1p, 4, log1pl(x), log1p(x))                                    \
  ROW(Sigmoid, 4, 1 / (1 + expl(-x)), 1 / (1 + exp(-x)))                \
  ROW(Sin, 4, sinl(x), sin(x))                                          \
  ROW(Cos, 4, cosl(x), cos(x))                                          \
  ROW(Tan, 4, tanl(x), tan(x))                                          \
  ROW(Asin, 4, asinl(x), asin(x))                                       \
  ROW(Acos, 4, acosl(x), acos(x))                                       \
  ROW(Atan, 4, atanl(x), atan(x))                                       \
  ROW(Sinh, 4, sinhl(x), sinh(x))                                       \
  ROW(Cosh, 4, coshl(x), cosh(x))                                       \
  ROW(Tanh, 4, tanhl(x), tanh(x))                                       \
  ROW(Asinh, 4, asinhl(x), asinh(x))                                    \
  ROW(Acosh, 4, acoshl(x), acosh(x))                                    \
  ROW(Atanh, 4, atanhl(x), atanh(x))                                    \
  ROW(Erf, 4, erfl(x), erf(x))                                          \
  ROW(Erfc, 4, erfcl(x), erfc(x))                                       \
  ROW(Lgamma, 16, lgammal(x), lgamma(x))                                \
  ROW(Digamma, 16, digamma(x), digamma(x))

#define REAL_BINARY(ROW)                                                \
  ROW(AddV2, 0.5, x + y)                                                \
  ROW(Sub, 0.5, x - y)                                                  \
  ROW(Mul, 0.5, x * y)                                                  \
  ROW(Div, 0.5, x / y)                                                  \
  ROW(Maximum, 0, isnan(x) || x > y ? x : y)                            \
  ROW(Minimum, 0, isnan(x) || x < y ? x : y)                            \
  ROW(SquaredDifference, 4, (x - y) * (x - y))                          \
  ROW(Atan2, 4, atan2l(x, y))                                           \
  ROW(Pow, 4, powl(x, y))

#define COMPLEX_UNARY(ROW)                                              \
  ROW(Sign, 16, x == 0 ? x : x / cabsl(x))                              \
  ROW(Square, 16, x * x)                                                \
  ROW(Reciprocal, 16, 1 / x)                                            \
  ROW(Sqrt, 16, csqrtl(x))                                              \
  ROW(Rsqrt, 16, 1 / csqrtl(x))                                         \
  ROW(Exp, 16, cexpl(x))                                                \
  ROW(Expm1, 16, complex_expm1(x))                                      \
  ROW(Log, 16, clogl(x))                                                \
  ROW(Log1p, 16, complex_log1p(x))                                      \
  ROW(Sigmoid, 16, complex_sigmoid(x))                                  \
  ROW(Sin, 16, csinl(x))                                                \
  ROW(Cos, 16, ccosl(x))                                                \
  ROW(Tan, 16, ctanl(x))                                                \
  ROW(Asin, 16, casinl(x))                                              \
  ROW(Acos, 16, cacosl(x))                                              \
  ROW(Atan, 16, catanl(x))                                              \
  ROW(Sinh, 16, csinhl(x))                                              \
  ROW(Cosh, 16, ccoshl(x))                                              \
  ROW(Tanh, 16, ctanhl(x))                                              \
  ROW(Asinh, 16, casinhl(x))                                            \
  ROW(Acosh, 16, cacoshl(x))                                            \
  ROW(Atanh, 16, catanhl(x))

#define COMPLEX_TO_REAL(ROW)                                            \
  ROW(ComplexAbs, 4, cabsl(x))                                          \
  ROW(Angle, 4, cargl(x))

#define COMPLEX_BINARY(ROW)                                             \
  ROW(Mul, 16, x * y)                                                   \
  ROW(Div, 16, x / y)                                                   \
  ROW(SquaredDifference, 16, conjl(x - y) * (x - y))                    \
  ROW(Pow, 16, cpowl(x, y))
