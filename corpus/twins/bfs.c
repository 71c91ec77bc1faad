#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100000, SOURCES = 12 };

int main(void) {
  int64_t *edges = malloc(4 * N * sizeof *edges), *distance = malloc(N * sizeof *distance), *queue = malloc(N * sizeof *queue);
  int64_t total = 0;
  for (int64_t i = 0; i < N; i++) {
    edges[4 * i] = (i + 1) % N;
    edges[4 * i + 1] = (i * 2 + 1) % N;
    edges[4 * i + 2] = (i * 7 + 3) % N;
    edges[4 * i + 3] = i / 3;
  }
  for (int64_t source = 0; source < SOURCES; source++) {
    for (int64_t i = 0; i < N; i++) distance[i] = -1;
    int64_t head = 0, tail = 0;
    queue[tail++] = source;
    distance[source] = 0;
    while (head < tail) {
      int64_t node = queue[head++];
      total += distance[node];
      for (int64_t e = 0; e < 4; e++) {
        int64_t to = edges[node * 4 + e];
        if (distance[to] < 0) {
          distance[to] = distance[node] + 1;
          queue[tail++] = to;
        }
      }
    }
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
