#include <inttypes.h>
#include <stdio.h>

enum { ROWS = 200000, BUCKET = 32, REPS = 16 };

/* The keys are dense, so the map is a flat table. */
static int64_t values[ROWS + BUCKET], size;
static unsigned char present[ROWS + BUCKET];

static void set(int64_t key, int64_t value) {
  if (!present[key]) {
    present[key] = 1;
    size++;
  }
  values[key] = value;
}

int main(void) {
  int64_t counters[BUCKET], total = 0;
  for (int64_t i = 0; i < BUCKET; i++) counters[i] = i;
  for (int64_t i = 0; i < ROWS; i++) {
    int64_t lane = i % BUCKET, v = counters[lane]++, key = i / BUCKET * BUCKET + lane;
    set(key, v);
    total += values[key];
    for (int64_t r = 0; r < REPS; r++) {
      int64_t near = (i + r) % ROWS / BUCKET * BUCKET + (lane + r) % BUCKET;
      set(near, v);
      total += values[near];
    }
  }
  printf("%" PRId64 "\n%" PRId64 "\n", total, size);
  return 0;
}
