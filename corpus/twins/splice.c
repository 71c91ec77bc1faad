#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 100 };

typedef struct { char *bytes; int64_t length; } String;

int main(void) {
  const char *text = "the quick brown fox jumps over the lazy dog and runs far away";
  String lines[LINES];
  for (int i = 0; i < LINES; i++) lines[i] = (String){strndup(text, 12 + i % 48), 12 + i % 48};
  int64_t total = 0;
  for (int64_t i = 0; i < 1500000; i++) {
    String *line = &lines[i * 7 % LINES];
    int64_t cut = i % (line->length - 1), rest = line->length - cut - 1;
    String turned = {malloc(line->length), line->length};
    memcpy(turned.bytes, line->bytes + cut + 1, rest);
    turned.bytes[rest] = '/';
    memcpy(turned.bytes + rest + 1, line->bytes, cut);
    free(line->bytes);
    *line = turned;
    total += turned.length;
  }
  printf("%" PRId64 "\n%.*s\n", total, (int)lines[47].length, lines[47].bytes);
  return 0;
}
