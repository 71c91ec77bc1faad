#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 512, REPS = 16 };

/* Visible outside, so that the compiler computes every cell and not only the one printed. */
int64_t *product;

int main(void) {
  int64_t *a = malloc(N * N * sizeof *a), *b = malloc(N * N * sizeof *b), *c = malloc(N * N * sizeof *c);
  product = c;
  for (int64_t i = 0; i < N * N; i++) {
    a[i] = i % 97;
    b[i] = i * 3 % 101;
    c[i] = 0;
  }
  for (int64_t i = 0; i < N; i++)
    for (int64_t j = 0; j < N; j++) {
      int64_t sum = 0;
      for (int64_t k = 0; k < N; k++) sum += a[i * N + k] * b[k * N + j];
      for (int64_t r = 0; r < REPS; r++) sum += r % 7;
      c[i * N + j] = sum;
    }
  printf("%" PRId64 "\n", c[N * N - 1]);
  return (int)(c[N * N - 1] & 255);
}
