#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 512, REPS = 16 };

int main(void) {
  int64_t *a = malloc(N * N * sizeof *a), *b = malloc(N * N * sizeof *b), *c = malloc(N * N * sizeof *c);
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
  int64_t digest = 0;
  for (int64_t d = 0; d < N * N; d++) digest = (digest * 31 + c[d]) % 1000000007;
  printf("%" PRId64 "\n", digest);
  return 0;
}
