#include <stdio.h>

#include "stripes.h"

enum { SIDE = 16 };

static int8_t image[STRIPES_MAIN_ARG0_BYTES];
static int8_t scores[STRIPES_MAIN_RESULT0_BYTES];
static _Alignas(64) uint8_t workspace[STRIPES_MAIN_WORKSPACE_BYTES];

static void classify(const char *name, int row_step, int column_step) {
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      image[row * SIDE + column] = (row * row_step + column * column_step) & 2 ? 100 : -100;
  stripes_main(image, scores, workspace);
  printf("%s: horizontal %d, vertical %d\n", name, scores[0], scores[1]);
}

int main(void) {
  classify("rows", 1, 0);
  classify("columns", 0, 1);
  return 0;
}
