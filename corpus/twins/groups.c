#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 1024 };

typedef struct { char *name; int64_t *scores; size_t length, capacity; } Group;

static Group *find(Group *groups, const char *name) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (const char *c = name; *c; c++) hash = (hash ^ (unsigned char)*c) * 0x100000001b3u;
  size_t i = hash % SLOTS;
  while (groups[i].name && strcmp(groups[i].name, name) != 0) i = (i + 1) % SLOTS;
  return &groups[i];
}

static char *write_number(char *to, int64_t n) {
  if (n >= 10) to = write_number(to, n / 10);
  *to = '0' + n % 10;
  return to + 1;
}

static int by_name(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static int by_score(const void *a, const void *b) { return (int)(*(const int64_t *)a - *(const int64_t *)b); }

int main(void) {
  int64_t x = 11, total = 0;
  for (int round = 0; round < 30; round++) {
    Group *groups = calloc(SLOTS, sizeof *groups);
    for (int i = 0; i < 10000; i++) {
      x = (x * 1103515245 + 12345) % 2147483648;
      char name[32] = "department";
      *write_number(name + 10, x / 4096 % 400) = 0;
      Group *group = find(groups, name);
      if (!group->name) group->name = strdup(name);
      if (group->length == group->capacity) {
        group->capacity = 2 * group->capacity + 4;
        group->scores = realloc(group->scores, group->capacity * sizeof *group->scores);
      }
      group->scores[group->length++] = x / 16 % 1000;
    }
    char *names[SLOTS];
    size_t count = 0;
    for (size_t i = 0; i < SLOTS; i++)
      if (groups[i].name) names[count++] = groups[i].name;
    qsort(names, count, sizeof *names, by_name);
    for (size_t i = 0; i < count; i++) {
      Group *group = find(groups, names[i]);
      qsort(group->scores, group->length, sizeof *group->scores, by_score);
      total = (total * 31 + group->scores[group->length / 2]) % 1000000007;
    }
    for (size_t i = 0; i < SLOTS; i++) free(groups[i].name), free(groups[i].scores);
    free(groups);
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
