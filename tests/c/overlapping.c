// Gives a kernel two parts of one array: first parts that overlap, and then parts that do not.

#include "lowerdeck_kernels.h"

#include <stdio.h>

int main(void) {
  _Alignas(16) float all[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  for (int shift = 2; shift <= 4; shift += 2) {
    const LOWERDECK_RANKED(1) x = {{all, all, 0}, {4}, {1}}, y = {{all, all + shift, 0}, {4}, {1}};
    _mlir_ciface_Swap(&x.head, &y.head);
    if (lowerdeck_take_error())
      return 1;
  }
  for (int at = 0; at < 8; at++)
    printf("%g ", all[at]);
  printf("\n");
  return 0;
}
