#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1000 };

int main(void) {
  double *rod = malloc(LENGTH * sizeof *rod), *next = calloc(LENGTH, sizeof *next);
  for (int i = 0; i < LENGTH; i++) rod[i] = 0.5 + i % 17;
  for (int step = 0; step < 8000; step++) {
    for (int i = 1; i < LENGTH - 1; i++) next[i] = rod[i] * 0.5 + (rod[i - 1] + rod[i + 1]) * 0.25;
    double *old = rod;
    rod = next;
    next = old;
  }
  int64_t warm = 0, steps = 0;
  for (int i = 0; i < LENGTH; i++) warm += rod[i] > 8.0;
  for (int row = 0; row < 200; row++) {
    for (int column = 0; column < 300; column++) {
      double re = column / 100.0 - 2.0, im = row / 100.0 - 1.0, x = 0, y = 0;
      int n = 0;
      for (; n < 100 && x * x + y * y <= 4.0; n++) {
        double turned = x * x - y * y + re;
        y = 2.0 * x * y + im;
        x = turned;
      }
      steps += n;
    }
  }
  printf("%" PRId64 "\n%" PRId64 "\n", warm, steps / 1000);
  return 0;
}
