// Measures the worst error of each float and complex kernel, and fails if one passes its bound.
// scripts/sweep builds it and describes the arguments.

#include "lowerdeck_kernels.h"
#include "references.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 14 };

typedef const lowerdeck_unranked *Operand;

typedef struct {
  const char *op, *type;
  double bound;
  int digits, parts_in, parts_out;
  void (*unary)(lowerdeck_unranked *, Operand);
  void (*binary)(lowerdeck_unranked *, Operand, Operand);
  Complex (*reference)(Complex, Complex);
  double (*quick)(double);
} Kernel;

#define REAL_REFERENCE(op, bound, value)                       \
  static Complex real_##op(Complex first, Complex second) {    \
    const Real x = creall(first), y = creall(second);          \
    return (void)y, CMPLXL(value, 0);                          \
  }
#define UNARY_REFERENCES(op, bound, value, quick)              \
  REAL_REFERENCE(op, bound, value)                             \
  static double quick_##op(double x) { return quick; }
#define COMPLEX_REFERENCE(op, bound, value)                    \
  static Complex complex_##op(Complex x, Complex y) { return (void)y, value; }

REAL_UNARY(UNARY_REFERENCES)
REAL_BINARY(REAL_REFERENCE)
COMPLEX_UNARY(COMPLEX_REFERENCE)
COMPLEX_TO_REAL(COMPLEX_REFERENCE)
COMPLEX_BINARY(COMPLEX_REFERENCE)

#define CALL(op, from, to) _mlir_ciface_##op##_CPU_##from##_##to
#define REAL_1(op, bound, ...)                                                        \
  {#op, "f32", bound, 24, 1, 1, CALL(op, f32, f32), NULL, real_##op, quick_##op},     \
  {#op, "f64", bound, 53, 1, 1, CALL(op, f64, f64), NULL, real_##op, NULL},
#define REAL_2(op, bound, ...)                                                        \
  {#op, "f32", bound, 24, 1, 1, NULL, CALL(op, f32, f32), real_##op, NULL},           \
  {#op, "f64", bound, 53, 1, 1, NULL, CALL(op, f64, f64), real_##op, NULL},
#define COMPLEX_1(op, bound, ...)                                                     \
  {#op, "c64", bound, 24, 2, 2, CALL(op, c64, c64), NULL, complex_##op, NULL},        \
  {#op, "c128", bound, 53, 2, 2, CALL(op, c128, c128), NULL, complex_##op, NULL},
#define COMPLEX_PART(op, bound, ...)                                                  \
  {#op, "c64", bound, 24, 2, 1, CALL(op, c64, f32), NULL, complex_##op, NULL},        \
  {#op, "c128", bound, 53, 2, 1, CALL(op, c128, f64), NULL, complex_##op, NULL},
#define COMPLEX_2(op, bound, ...)                                                     \
  {#op, "c64", bound, 24, 2, 2, NULL, CALL(op, c64, c64), complex_##op, NULL},        \
  {#op, "c128", bound, 53, 2, 2, NULL, CALL(op, c128, c128), complex_##op, NULL},

static const Kernel KERNELS[] = {REAL_UNARY(REAL_1) REAL_BINARY(REAL_2) COMPLEX_UNARY(COMPLEX_1)
                                     COMPLEX_TO_REAL(COMPLEX_PART) COMPLEX_BINARY(COMPLEX_2)};

typedef union {
  float f32[2 * BATCH];
  double f64[2 * BATCH];
  uint32_t bits32[2 * BATCH];
  uint64_t bits64[2 * BATCH];
} Buffer;

typedef struct {
  double ulps;
  Complex x, y;
} Worst;

static uint64_t random_bits(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  const uint64_t mixed = (state ^ state >> 32) * 0x9e3779b97f4a7c15u;
  return mixed ^ mixed >> 29;
}

// Random bits are nearly all huge or tiny, so every other batch stays between 2^-8 and 2^8.
static void fill(const Kernel *kernel, Buffer *buffer, int least, int most, bool any_bits) {
  for (int i = 0; i < BATCH * kernel->parts_in; i++) {
    const uint64_t bits = random_bits();
    const int exponent = least + (int)(random_bits() % (uint64_t)(most - least));
    const double digits = 1 + ldexp((double)(bits >> 12), -52);
    const double value = ldexp(bits & 1 ? -digits : digits, exponent);
    if (kernel->digits == 24 && any_bits)
      buffer->bits32[i] = (uint32_t)bits;
    else if (kernel->digits == 24)
      buffer->f32[i] = (float)value;
    else if (any_bits)
      buffer->bits64[i] = bits;
    else
      buffer->f64[i] = value;
  }
}

static Complex element(const Kernel *kernel, const void *data, int parts, int index) {
  Real part[2] = {0, 0};
  for (int at = 0; at < parts; at++)
    part[at] = kernel->digits == 24 ? ((const float *)data)[index * parts + at]
                                    : ((const double *)data)[index * parts + at];
  return CMPLXL(part[0], part[1]);
}

static Real rounded(const Kernel *kernel, Real value) {
  return kernel->digits == 24 ? (float)value : (double)value;
}

// In ulps of `scale`. A wrong NaN, infinity or sign of zero is infinitely wrong.
static double error(const Kernel *kernel, Real got, Real wanted, Real scale) {
  if (isnan(got) || isnan(wanted))
    return isnan(got) && isnan(wanted) ? 0 : INFINITY;
  if (isinf(got) && got == rounded(kernel, wanted))
    return 0;
  if (got == wanted)
    return kernel->parts_out == 2 || !signbit(got) == !signbit(wanted) ? 0 : INFINITY;
  const int least = kernel->digits == 24 ? -126 : -1022, exponent = ilogbl(scale);
  return ldexpl(fabsl(got - wanted), kernel->digits - 1 - (exponent < least ? least : exponent));
}

// Most inputs of an exhaustive sweep are not the worst, which doubles alone can show.
static bool is_no_worse(float got, double wanted, double ulps) {
  if (isnan(got) || isinf(got))
    return isnan(got) ? isnan(wanted) : got == (float)wanted;
  const double at_most_an_ulp = fabs(wanted) < 0x1p-125 ? 0x1p-149 : fabs(wanted) * 0x1p-24;
  return fabs(got - wanted) <= at_most_an_ulp * ulps && !signbit(got) == !signbit(wanted) &&
         !isinf(wanted);
}

static void check(const Kernel *kernel, Buffer *first, Buffer *second, bool quick, Worst *worst) {
  LOWERDECK_RANKED(1) x = {{first, first, 0}, {BATCH}, {1}};
  LOWERDECK_RANKED(1) y = {{second, second, 0}, {BATCH}, {1}};
  lowerdeck_unranked left = {1, &x.head}, right = {1, &y.head}, result;
  kernel->unary ? kernel->unary(&result, &left) : kernel->binary(&result, &left, &right);
  const bool near_one = kernel->parts_in == 1 && kernel->bound == 16;
  for (int i = 0; i < BATCH; i++) {
    const double near = quick ? kernel->quick(first->f32[i]) : 0;
    if (quick && is_no_worse(((const float *)result.descriptor->data)[i], near, worst->ulps))
      continue;
    const Complex a = element(kernel, first, kernel->parts_in, i);
    const Complex b = element(kernel, second, kernel->parts_in, i);
    const Complex got = element(kernel, result.descriptor->data, kernel->parts_out, i);
    const Complex wanted = quick ? CMPLXL(near, 0) : kernel->reference(a, b);
    const Real scale = fmaxl(fmaxl(fabsl(creall(wanted)), fabsl(cimagl(wanted))), near_one);
    // The goldens cover complex infinities and NaN, on which the formulas here cannot be trusted.
    if (kernel->parts_in == 2 && !isfinite(rounded(kernel, cabsl(wanted)) + cabsl(a) + cabsl(b)))
      continue;
    double ulps = error(kernel, creall(got), creall(wanted), scale);
    if (kernel->parts_out == 2)
      ulps = fmax(ulps, error(kernel, cimagl(got), cimagl(wanted), scale));
    if (ulps > worst->ulps)
      *worst = (Worst){ulps, a, b};
  }
  lowerdeck_release(&result);
}

static Worst sweep(const Kernel *kernel, long batches, bool exhaustive) {
  static Buffer first, second;
  Worst worst = {0, 0, 0};
  // The error of exp(y log x) grows with the exponent, as docs/internals/math.md says.
  const bool modest = kernel->parts_in == 2 && !strcmp(kernel->op, "Pow");
  for (long batch = 0; batch < (exhaustive ? (1L << 32) / BATCH : batches); batch++) {
    if (exhaustive) {
      for (int i = 0; i < BATCH; i++)
        first.bits32[i] = (uint32_t)(batch * BATCH + i);
    } else {
      fill(kernel, &first, -8, 8, batch % 2 && !modest);
      fill(kernel, &second, -8, modest ? 2 : 8, batch % 4 == 1 && !modest);
    }
    check(kernel, &first, &second, exhaustive, &worst);
  }
  return worst;
}

int main(int count, char **arguments) {
  const bool exhaustive = count > 1 && !strcmp(arguments[1], "all");
  const long batches = count > 1 ? atol(arguments[1]) / BATCH : 8;
  int checked = 0, failed = 0;
  lowerdeck_set_threads(1);
  for (size_t index = 0; index < sizeof KERNELS / sizeof *KERNELS; index++) {
    const Kernel *kernel = &KERNELS[index];
    bool chosen = count <= 2;
    for (int at = 2; at < count; at++)
      chosen |= !strcmp(arguments[at], kernel->op);
    if (!chosen || (exhaustive && !kernel->quick))
      continue;
    const Worst worst = sweep(kernel, batches, exhaustive);
    // The reference has its own last bit.
    const bool fails = worst.ulps > kernel->bound + 0x1p-10;
    printf("%-17s %-4s %8.2f ulp", kernel->op, kernel->type, worst.ulps);
    if (fails)
      printf("  OVER %g at (%.17Lg, %.17Lg), (%.17Lg, %.17Lg)", kernel->bound, creall(worst.x),
             cimagl(worst.x), creall(worst.y), cimagl(worst.y));
    puts("");
    fflush(stdout);
    checked++, failed += fails;
  }
  printf("sweep: %d passed, %d failed\n", checked - failed, failed);
  return failed || !checked || (!exhaustive && !batches);
}
