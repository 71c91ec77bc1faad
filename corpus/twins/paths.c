#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 200 };

static int64_t **make_grid(void) {
  int64_t **rows = malloc(SIZE * sizeof *rows);
  for (int64_t i = 0; i < SIZE; i++) {
    rows[i] = malloc(SIZE * sizeof **rows);
    for (int64_t j = 0; j < SIZE; j++) rows[i][j] = (i * 31 + j * 17 + i * j) % 23;
  }
  return rows;
}

int main(void) {
  int64_t **cost = make_grid(), **best = make_grid(), total = 0;
  for (int round = 0; round < 200; round++) {
    for (int i = 1; i < SIZE; i++) {
      for (int j = 1; j < SIZE; j++) {
        int64_t least = best[i - 1][j], left = best[i][j - 1];
        best[i][j] = (left < least ? left : least) + cost[i][j];
      }
    }
    total += best[SIZE - 1][SIZE - 1];
    for (int i = 0; i < SIZE; i++)
      for (int j = 0; j < SIZE; j++) cost[j][i] = (cost[j][i] + best[i][j]) & 31;
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
