#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4000 };

int main(void) {
  size_t bytes = (N + 1) * sizeof(int64_t);
  int64_t *s = malloc(bytes), *t = malloc(bytes), *above = malloc(bytes), *row = malloc(bytes);
  for (int64_t i = 0; i <= N; i++) {
    s[i] = i * i % 23 % 4;
    t[i] = (i * 7 + i / 5) % 4;
    above[i] = i;
    row[i] = 0;
  }
  for (int64_t i = 1; i <= N; i++) {
    row[0] = i;
    for (int64_t j = 1; j <= N; j++) {
      int64_t best = above[j - 1];
      if (s[i] != t[j]) best++;
      if (above[j] + 1 < best) best = above[j] + 1;
      if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
      row[j] = best;
    }
    int64_t *spare = above;
    above = row;
    row = spare;
  }
  printf("%" PRId64 "\n", above[N]);
  return 0;
}
