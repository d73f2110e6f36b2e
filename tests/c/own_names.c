// Calls a library's own `exp`, and then libm's.

#include "lowerdeck_kernels.h"

#include <math.h>
#include <stdio.h>

int main(void) {
  volatile double zero = 0;
  printf("own %g, libm %g\n", _mlir_ciface_exp(zero), exp(zero));
  return 0;
}
