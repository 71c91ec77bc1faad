#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int64_t key, value; int used; } Entry;
typedef struct { Entry *entries; size_t mask, size; } Map;

static size_t home(const Map *m, int64_t key) { return ((uint64_t)key * 0x9e3779b97f4a7c15u >> 32) & m->mask; }

static Entry *find(const Map *m, int64_t key) {
  size_t i = home(m, key);
  while (m->entries[i].used && m->entries[i].key != key) i = (i + 1) & m->mask;
  return &m->entries[i];
}

static void insert(Map *m, int64_t key, int64_t value) {
  if (2 * m->size >= m->mask) {
    Map old = *m;
    m->mask = 2 * old.mask + 1;
    m->entries = calloc(m->mask + 1, sizeof(Entry));
    for (size_t i = 0; i <= old.mask; i++)
      if (old.entries[i].used) *find(m, old.entries[i].key) = old.entries[i];
    free(old.entries);
  }
  *find(m, key) = (Entry){key, value, 1};
  m->size++;
}

static void erase(Map *m, Entry *entry) {
  size_t gap = entry - m->entries;
  for (size_t i = (gap + 1) & m->mask; m->entries[i].used; i = (i + 1) & m->mask) {
    if (((i - home(m, m->entries[i].key)) & m->mask) >= ((i - gap) & m->mask)) {
      m->entries[gap] = m->entries[i];
      gap = i;
    }
  }
  m->entries[gap].used = 0;
  m->size--;
}

int main(void) {
  Map balances = {calloc(8, sizeof(Entry)), 7, 0};
  int64_t x = 7, closed = 0, found = 0;
  for (int64_t i = 0; i < 2000000; i++) {
    x = (x * 1103515245 + 12345) % 2147483648;
    int64_t account = x / 64 % 40000 * 7919 + 100000007;
    Entry *entry = find(&balances, account);
    if (!entry->used) {
      insert(&balances, account, 1);
    } else if ((entry->value += i % 100) > 400) {
      closed += entry->value;
      erase(&balances, entry);
    }
    found += find(&balances, account + 7919)->used;
  }
  printf("%" PRId64 "\n%" PRId64 "\n%zu\n", closed, found, balances.size);
  return 0;
}
