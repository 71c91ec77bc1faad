#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Tree { char sign; int64_t value; struct Tree *left, *right; } Tree;
typedef struct { const char *text; int64_t at; } Parser;

static Tree *new_tree(char sign, int64_t value, Tree *left, Tree *right) {
  Tree *tree = malloc(sizeof *tree);
  *tree = (Tree){sign, value, left, right};
  return tree;
}

static int64_t evaluate(const Tree *tree) {
  if (!tree->sign) return tree->value;
  int64_t a = evaluate(tree->left), b = evaluate(tree->right);
  return (tree->sign == '+' ? a + b : a * b) % 10007;
}

static void release(Tree *tree) {
  if (tree->sign) release(tree->left), release(tree->right);
  free(tree);
}

static Tree *sum(Parser *p);

static Tree *factor(Parser *p) {
  if (p->text[p->at] == '(') {
    p->at++;
    Tree *inner = sum(p);
    p->at++;
    return inner;
  }
  int64_t value = 0;
  while (p->text[p->at] >= '0' && p->text[p->at] <= '9') value = value * 10 + p->text[p->at++] - '0';
  return new_tree(0, value, NULL, NULL);
}

static Tree *product(Parser *p) {
  Tree *tree = factor(p);
  while (p->text[p->at] == '*') p->at++, tree = new_tree('*', 0, tree, factor(p));
  return tree;
}

static Tree *sum(Parser *p) {
  Tree *tree = product(p);
  while (p->text[p->at] == '+') p->at++, tree = new_tree('+', 0, tree, product(p));
  return tree;
}

int main(void) {
  char text[1024] = "1", longer[1100];
  for (int i = 0; i < 40; i++) {
    sprintf(longer, "(%s+%d)*%d+%d", text, i * 37, i % 9 + 2, i);
    strcpy(text, longer);
  }
  int64_t total = 0;
  for (int round = 0; round < 5000; round++) {
    sprintf(longer, "%s+%d", text, round);
    Tree *tree = sum(&(Parser){longer, 0});
    total += evaluate(tree);
    release(tree);
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
