#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int64_t *items; size_t length, capacity; } Stack;
typedef struct { enum { PUSH, ADD, SCALE, TWICE } kind; int64_t operand; } Instruction;

static void push(Stack *stack, int64_t value) {
  if (stack->length == stack->capacity) {
    stack->capacity = 2 * stack->capacity + 4;
    stack->items = realloc(stack->items, stack->capacity * sizeof *stack->items);
  }
  stack->items[stack->length++] = value;
}

static int64_t pop(Stack *stack) { return stack->items[--stack->length]; }

static Instruction *new_instruction(int kind, int64_t operand) {
  Instruction *instruction = malloc(sizeof *instruction);
  *instruction = (Instruction){kind, operand};
  return instruction;
}

static void run(const Instruction *instruction, Stack *stack) {
  switch (instruction->kind) {
  case PUSH: push(stack, instruction->operand); break;
  case ADD: push(stack, pop(stack) + pop(stack)); break;
  case SCALE: push(stack, pop(stack) * instruction->operand & 1048575); break;
  case TWICE: push(stack, stack->items[stack->length - 1]); break;
  }
}

int main(void) {
  Instruction *code[150];
  int length = 0;
  for (int i = 0; i < 50; i++) {
    code[length++] = new_instruction(i % 3 == 0 ? TWICE : PUSH, i);
    code[length++] = new_instruction(SCALE, i * 2 + 2);
    code[length++] = new_instruction(ADD, 0);
  }
  Stack stack = {0};
  int64_t total = 0;
  for (int64_t round = 0; round < 50000; round++) {
    push(&stack, round);
    for (int at = 0; at < length; at++) run(code[at], &stack);
    total += pop(&stack);
  }
  printf("%" PRId64 "\n", total);
  return 0;
}
