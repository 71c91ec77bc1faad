#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DRAWS = 3000000, BITS = 17, SLOTS = 1 << BITS };

static int64_t keys[SLOTS], values[SLOTS];
static unsigned char used[SLOTS];

static size_t slot_of(int64_t key) {
  size_t slot = (uint64_t)key * 0x9e3779b97f4a7c15u >> (64 - BITS);
  while (used[slot] && keys[slot] != key) slot = (slot + 1) % SLOTS;
  return slot;
}

int main(void) {
  int64_t x = 1, total = 0, size = 0;
  for (int64_t i = 0; i < DRAWS; i++) {
    x = (x * 1103515245 + 12345) % 2147483648;
    int64_t key = x / 256 % 50000 * 1000003;
    size_t slot = slot_of(key);
    if (used[slot]) {
      total += values[slot]++;
    } else {
      used[slot] = 1;
      keys[slot] = key;
      values[slot] = 1;
      size++;
    }
  }
  printf("%" PRId64 "\n%" PRId64 "\n", total, size);
  return 0;
}
