#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 500000 };

static void sort(int64_t *a, int64_t low, int64_t high) {
  while (high - low > 12) {
    int64_t pivot = a[(low + high) / 2], i = low, j = high;
    while (i <= j) {
      while (a[i] < pivot) i++;
      while (a[j] > pivot) j--;
      if (i <= j) {
        int64_t t = a[i];
        a[i++] = a[j];
        a[j--] = t;
      }
    }
    sort(a, low, j);
    low = i;
  }
  for (int64_t k = low + 1; k <= high; k++) {
    int64_t v = a[k], m = k;
    for (; m > low && a[m - 1] > v; m--) a[m] = a[m - 1];
    a[m] = v;
  }
}

int main(void) {
  int64_t *a = malloc(N * sizeof *a), x = 1, digest = 0;
  for (int64_t i = 0; i < N; i++) a[i] = x = (x * 1103515245 + 12345) % 2147483648;
  sort(a, 0, N - 1);
  for (int64_t i = 0; i < N; i++) digest = (digest * 31 + a[i]) % 1000000007;
  printf("%" PRId64 "\n", digest);
  return 0;
}
