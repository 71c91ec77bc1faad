#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Node { int64_t key; struct Node *left, *right; } Node;

static Node *new_node(int64_t key) {
  Node *node = malloc(sizeof *node);
  *node = (Node){key, NULL, NULL};
  return node;
}

static void insert(Node *node, int64_t key) {
  if (key < node->key) {
    if (node->left) insert(node->left, key);
    else node->left = new_node(key);
  } else {
    if (node->right) insert(node->right, key);
    else node->right = new_node(key);
  }
}

static int64_t depths(const Node *node, int64_t depth) {
  int64_t sum = depth;
  if (node->left) sum += depths(node->left, depth + 1);
  if (node->right) sum += depths(node->right, depth + 1);
  return sum;
}

static void release(Node *node) {
  if (node->left) release(node->left);
  if (node->right) release(node->right);
  free(node);
}

int main(void) {
  int64_t x = 5, total = 0;
  for (int round = 0; round < 1000; round++) {
    Node *root = new_node(500000);
    for (int i = 0; i < 500; i++) {
      x = (x * 1103515245 + 12345) % 2147483648;
      insert(root, x / 32 % 1000000);
    }
    total += depths(root, 0);
    release(root);
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
