#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 2000 };

typedef struct { int64_t x, y, dx, dy; } Particle;

static int64_t step(Particle *p, int64_t size) {
  int64_t bounces = 0;
  p->x += p->dx;
  p->y += p->dy;
  if (p->x < 0 || p->x >= size) p->dx = -p->dx, bounces++;
  if (p->y < 0 || p->y >= size) p->dy = -p->dy, bounces++;
  return bounces;
}

int main(void) {
  Particle **particles = malloc(COUNT * sizeof *particles);
  for (int64_t i = 0; i < COUNT; i++) {
    particles[i] = malloc(sizeof(Particle));
    *particles[i] = (Particle){i * 37 % 1000, i * 91 % 1000, i % 7 - 3, i % 5 - 2};
  }
  int64_t bounces = 0, sum = 0;
  for (int round = 0; round < 5000; round++)
    for (int i = 0; i < COUNT; i++) bounces += step(particles[i], 1000);
  for (int i = 0; i < COUNT; i++) sum += particles[i]->x * 3 + particles[i]->y;
  printf("%" PRId64 "\n%" PRId64 "\n", bounces, sum);
  return 0;
}
