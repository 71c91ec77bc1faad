#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 400 };

int main(void) {
  int64_t(*d)[N] = malloc(N * sizeof *d), total = 0;
  for (int64_t i = 0; i < N; i++)
    for (int64_t j = 0; j < N; j++) d[i][j] = (i * 31 + j * 17) % 997 + 1;
  for (int64_t k = 0; k < N; k++)
    for (int64_t i = 0; i < N; i++)
      for (int64_t j = 0; j < N; j++) {
        int64_t via = d[i][k] + d[k][j];
        if (via < d[i][j]) d[i][j] = via;
      }
  for (int64_t i = 0; i < N; i++)
    for (int64_t j = 0; j < N; j++) total += d[i][j];
  printf("%" PRId64 "\n", total);
  return 0;
}
