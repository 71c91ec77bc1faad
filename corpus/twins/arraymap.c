#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { N = 5000000, BUCKET = 32, SLOTS = 128, KEY_BYTES = 24 };

static struct entry {
  char key[KEY_BYTES];
  int64_t value;
} table[SLOTS];
static int64_t size;

/* FNV-1a and linear probing. A key that is absent is added. */
static struct entry *find(const char *key) {
  uint64_t hash = 14695981039346656037u;
  for (const char *at = key; *at; at++) hash = (hash ^ (unsigned char)*at) * 1099511628211u;
  for (;; hash++) {
    struct entry *entry = &table[hash % SLOTS];
    if (!entry->key[0]) {
      strcpy(entry->key, key);
      size++;
    }
    if (strcmp(entry->key, key) == 0) return entry;
  }
}

/* By hand, as snprintf would take most of the time. */
static void format_key(char *key, int64_t n) {
  char digits[KEY_BYTES];
  int count = 0;
  do digits[count++] = (char)('0' + n % 10);
  while (n /= 10);
  *key++ = 'k';
  while (count > 0) *key++ = digits[--count];
  *key = 0;
}

int main(void) {
  int64_t counters[BUCKET], total = 0;
  for (int64_t i = 0; i < BUCKET; i++) counters[i] = i;
  for (int64_t i = 0; i < N; i++) {
    int64_t lane = i % BUCKET, v = counters[lane]++;
    char key[KEY_BYTES];
    format_key(key, lane);
    find(key)->value = v;
    total += v; /* Hakorune's compiler forwards the stored value too: the MIR has no get */
  }
  printf("%" PRId64 "\n%" PRId64 "\n", total, size);
  return 0;
}
