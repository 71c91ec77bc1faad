#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 20000, COLS = 32 };

int main(void) {
  int64_t *a = malloc(ROWS * COLS * sizeof *a), total = 0;
  for (int64_t i = 0; i < ROWS * COLS; i++) a[i] = i % 97;
  for (int64_t i = 0; i < ROWS; i++)
    for (int64_t j = 0; j < COLS; j++) {
      int64_t v = a[i * COLS + j];
      total += v;
      a[i * COLS + j] = (v + total) % 17;
    }
  printf("%" PRId64 "\n%" PRId64 "\n", total, a[ROWS * COLS - 1]);
  return 0;
}
