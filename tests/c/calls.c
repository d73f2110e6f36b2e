// Calls generated kernels as a user's program would. tests/suite/generate.rs checks what it prints.

#include "lowerdeck_kernels.h"
#include <stdio.h>

typedef LOWERDECK_RANKED(1) Vector;
typedef LOWERDECK_RANKED(2) Matrix;

static void divide(Matrix x, int32_t *divisors, int64_t count) {
  Vector y = {{divisors, divisors, 0}, {count}, {1}};
  lowerdeck_unranked left = {2, &x.head}, right = {1, &y.head}, result;
  _mlir_ciface_Div_CPU_i32_i32(&result, &left, &right);
  const char *error = lowerdeck_take_error();
  if (error) {
    puts(error);
  } else {
    const int64_t *sizes = lowerdeck_sizes(result.descriptor);
    printf("%dx%d:", (int)sizes[0], (int)sizes[1]);
    for (int i = 0; i < sizes[0] * sizes[1]; i++)
      printf(" %d", ((int32_t *)result.descriptor->data)[i]);
    puts("");
  }
  lowerdeck_release(&result);
}

// Enough tiles for the threads to share.
static void compare_many(void) {
  enum { COUNT = 200000 };
  static float values[COUNT];
  for (int i = 0; i < COUNT; i++)
    values[i] = (float)i;
  float limit = 99999;
  Vector x = {{values, values, 0}, {COUNT}, {1}};
  lowerdeck_descriptor scalar = {&limit, &limit, 0};
  lowerdeck_unranked left = {1, &x.head}, right = {0, &scalar}, result;
  lowerdeck_set_threads(3);
  _mlir_ciface_Less_CPU_f32_i1(&result, &left, &right);
  int sum = 0;
  for (int i = 0; i < COUNT; i++)
    sum += ((uint8_t *)result.descriptor->data)[i];
  printf("sum: %d\n", sum);
  lowerdeck_release(&result);
}

int main(void) {
  int32_t column[] = {6, 12}, good[] = {1, 2, 3}, bad[] = {1, 0, 3};
  divide((Matrix){{column, column, 0}, {2, 1}, {1, 1}}, good, 3);
  divide((Matrix){{column, column, 0}, {2, 1}, {1, 1}}, bad, 3);
  divide((Matrix){{column, column, 0}, {1, 2}, {2, 1}}, good, 3);
  compare_many();

  Vector x = {{good, good, 0}, {3}, {1}}, twice;
  _mlir_ciface_Twice_CPU_i32(&twice.head, &x.head);
  const int32_t *data = twice.head.data;
  printf("twice: %d %d %d\n", data[0], data[1], data[2]);
  lowerdeck_free(twice.head.allocated);
  return 0;
}
