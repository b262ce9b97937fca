/* Prints the placement sequences of a queue from an empty field, and the CPU seconds taken. */
#include "base/clock.h"
#include "engines/games/tetris/reach.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 2 || !*argv[1] || argv[1][strspn(argv[1], MINO_LETTERS)]) {
        fputs("usage: tetris_placements QUEUE, of the letters " MINO_LETTERS "\n", stderr);
        return 2;
    }
    double start = clock_cpu();
    int64_t count = reach_count_sequences(&(struct field){0}, argv[1]);
    printf("%" PRId64 " %.6f\n", count, clock_cpu() - start);
    return 0;
}
