#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { char *key; int64_t value; } Entry;
typedef struct { Entry *entries; size_t mask, size; } Map;

static Entry *find(const Map *m, const char *key) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (const char *c = key; *c; c++) hash = (hash ^ (unsigned char)*c) * 0x100000001b3u;
  size_t i = hash & m->mask;
  while (m->entries[i].key && strcmp(m->entries[i].key, key) != 0) i = (i + 1) & m->mask;
  return &m->entries[i];
}

static void insert(Map *m, const char *key, int64_t value) {
  if (2 * m->size >= m->mask) {
    Map old = *m;
    m->mask = 2 * old.mask + 1;
    m->entries = calloc(m->mask + 1, sizeof(Entry));
    for (size_t i = 0; i <= old.mask; i++)
      if (old.entries[i].key) *find(m, old.entries[i].key) = old.entries[i];
    free(old.entries);
  }
  *find(m, key) = (Entry){strdup(key), value};
  m->size++;
}

static char *write_number(char *to, int64_t n) {
  if (n >= 10) to = write_number(to, n / 10);
  *to = '0' + n % 10;
  return to + 1;
}

int main(void) {
  const char *stems[] = {"a", "the", "river", "lantern", "mountain", "understanding"};
  Map counts = {calloc(8, sizeof(Entry)), 7, 0};
  int64_t x = 3, repeats = 0;
  for (int64_t i = 0; i < 1000000; i++) {
    x = (x * 1103515245 + 12345) % 2147483648;
    char word[32], *end = stpcpy(word, stems[x / 65536 % 6]);
    *end++ = '-';
    *write_number(end, x / 16 % 2000) = 0;
    Entry *entry = find(&counts, word);
    if (entry->key) repeats += entry->value++;
    else insert(&counts, word, 1);
  }
  printf("%" PRId64 "\n%zu\n", repeats, counts.size);
  return 0;
}
