#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 256 };

static int64_t at(const int64_t *g, int64_t x, int64_t y) { return g[y * WIDTH + x]; }

static int64_t *grid(void) {
  int64_t *cells = malloc(WIDTH * WIDTH * sizeof *cells);
  for (int64_t i = 0; i < WIDTH * WIDTH; i++) cells[i] = i * i / 7 % 3 % 2;
  return cells;
}

static int64_t around(const int64_t *g, int64_t x, int64_t y) {
  return at(g, x - 1, y - 1) + at(g, x, y - 1) + at(g, x + 1, y - 1) + at(g, x - 1, y) + at(g, x + 1, y) +
         at(g, x - 1, y + 1) + at(g, x, y + 1) + at(g, x + 1, y + 1);
}

static int64_t step(const int64_t *old, int64_t *new) {
  int64_t born = 0;
  for (int64_t y = 1; y < WIDTH - 1; y++)
    for (int64_t x = 1; x < WIDTH - 1; x++) born += new[y * WIDTH + x] = (around(old, x, y) | at(old, x, y)) == 3;
  return born;
}

int main(void) {
  int64_t *a = grid(), *b = grid(), total = 0;
  for (int i = 0; i < 75; i++) {
    total += step(a, b);
    total += step(b, a);
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
