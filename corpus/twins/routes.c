#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TOWNS = 3000 };

typedef struct { int64_t to, length; } Road;
typedef struct { Road **roads; int64_t count; } Roads;

int main(void) {
  Roads *roads = malloc(TOWNS * sizeof *roads);
  int64_t x = 9, total = 0;
  for (int town = 0; town < TOWNS; town++) {
    roads[town] = (Roads){malloc((2 + town % 7) * sizeof(Road *)), 2 + town % 7};
    for (int i = 0; i < roads[town].count; i++) {
      x = (x * 1103515245 + 12345) % 2147483648;
      roads[town].roads[i] = malloc(sizeof(Road));
      *roads[town].roads[i] = (Road){x / 128 % TOWNS, 1 + x / 1024 % 50};
    }
  }
  for (int start = 0; start < 100; start++) {
    int64_t *distance = malloc(TOWNS * sizeof *distance), *queue = malloc(4 * sizeof *queue), length = 1, capacity = 4;
    char *waiting = calloc(TOWNS, 1);
    for (int town = 0; town < TOWNS; town++) distance[town] = 1000000;
    distance[start] = 0;
    queue[0] = start;
    for (int64_t head = 0; head < length; head++) {
      int64_t town = queue[head];
      waiting[town] = 0;
      for (int64_t i = 0; i < roads[town].count; i++) {
        const Road *road = roads[town].roads[i];
        int64_t through = distance[town] + road->length;
        if (through >= distance[road->to]) continue;
        distance[road->to] = through;
        if (waiting[road->to]) continue;
        waiting[road->to] = 1;
        if (length == capacity) queue = realloc(queue, (capacity *= 2) * sizeof *queue);
        queue[length++] = road->to;
      }
    }
    for (int town = 0; town < TOWNS; town++) total += distance[town];
    free(distance), free(waiting), free(queue);
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
