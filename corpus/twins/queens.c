#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int is_free(const int64_t *columns, int64_t row, int64_t column) {
  for (int64_t earlier = 0; earlier < row; earlier++) {
    int64_t apart = columns[earlier] - column;
    if (apart == 0 || apart == row - earlier || apart == earlier - row) return 0;
  }
  return 1;
}

static int64_t place(int64_t *columns, int64_t row, int64_t size) {
  if (row == size) return 1;
  int64_t ways = 0;
  for (int64_t column = 0; column < size; column++) {
    if (!is_free(columns, row, column)) continue;
    columns[row] = column;
    ways += place(columns, row + 1, size);
  }
  return ways;
}

static int64_t partitions(int64_t n, int64_t largest) {
  if (n == 0 || largest == 1) return 1;
  if (largest > n) return partitions(n, n);
  return partitions(n - largest, largest) + partitions(n, largest - 1);
}

int main(void) {
  printf("%" PRId64 "\n", place(calloc(10, sizeof(int64_t)), 0, 10));
  printf("%" PRId64 "\n", partitions(70, 70));
  return 0;
}
