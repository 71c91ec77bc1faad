#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { char *bytes; size_t length, capacity; } Text;

static void append(Text *text, const char *bytes, size_t n) {
  if (text->length + n >= text->capacity) text->bytes = realloc(text->bytes, text->capacity = 2 * (text->length + n));
  memcpy(text->bytes + text->length, bytes, n);
  text->length += n;
  text->bytes[text->length] = 0;
}

static void append_number(Text *text, int64_t n) {
  char digits[20], *first = digits + sizeof digits;
  do *--first = '0' + n % 10;
  while (n /= 10);
  append(text, first, digits + sizeof digits - first);
}

int main(void) {
  const char *digits = "0123456789";
  int64_t sum = 0, fields = 0, marked = 0;
  for (int64_t round = 0; round < 300; round++) {
    Text text = {0};
    for (int64_t i = 0; i < 1000; i++) {
      append(&text, "item,", 5);
      append_number(&text, (i * 31 + round) % 5000);
      append(&text, ";", 1);
    }
    int64_t number = 0;
    for (size_t at = 0; at < text.length; at++) {
      char c = text.bytes[at];
      if (c == ';') sum += number, number = 0;
      else if (c == ',') fields++;
      else if (c >= '0' && c <= '9') number = number * 10 + (strchr(digits, c) - digits);
    }
    for (char *from = strstr(text.bytes, "7;"); from; from = strstr(from + 2, "7;")) marked++;
    free(text.bytes);
  }
  printf("%" PRId64 "\n%" PRId64 "\n%" PRId64 "\n", sum, fields, marked);
  return 0;
}
