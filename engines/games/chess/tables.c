/* Fills the tables of attacks by walking the board. */
#include "engines/games/chess/position.h"

struct offset {
    int files, ranks;
};

/* The square so far away, or -1. */
static int shifted(int square, struct offset by)
{
    int file = square % 8 + by.files, rank = square / 8 + by.ranks;
    return file >= 0 && file < 8 && rank >= 0 && rank < 8 ? 8 * rank + file : -1;
}

/* Up to the first blocker, and with it. */
static uint64_t ray(int square, struct offset way, uint64_t blockers)
{
    uint64_t squares = 0;
    while (!(squares & blockers) && (square = shifted(square, way)) >= 0)
        squares |= square_bit(square);
    return squares;
}

static uint64_t line(int square, struct offset way, uint64_t blockers)
{
    return ray(square, way, blockers) |
           ray(square, (struct offset){-way.files, -way.ranks}, blockers);
}

static void build_square(struct chess *chess, int square)
{
    static const struct offset ways[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    static const struct offset leaps[] = {{1, 2}, {2, 1}, {1, -2}, {2, -1}};
    struct chess_square *at = &chess->squares[square];
    *at = (struct chess_square){.rank = line(square, ways[0], 0),
                                .file = line(square, ways[1], 0),
                                .rising = line(square, ways[2], 0),
                                .falling = line(square, ways[3], 0)};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        at->king |= line(square, ways[i], UINT64_MAX);
        at->knight |= line(square, leaps[i], UINT64_MAX);
        uint64_t passed = 0;
        for (int far = square; (far = shifted(far, ways[i])) >= 0; passed |= square_bit(far))
            chess->between[square][far] = chess->between[far][square] = passed;
    }
    uint64_t corners = at->king & (at->rising | at->falling), below = square_bit(square) - 1;
    at->pawn[WHITE] = corners & ~below;
    at->pawn[BLACK] = corners & below;
}

void chess_build_tables(struct chess *chess)
{
    for (int square = 0; square < 64; square++)
        build_square(chess, square);
    for (uint64_t inner = 0; inner < 64; inner++) {
        uint64_t on_rank = inner << 1, on_file = 0;
        for (int i = 0; i < 8; i++)
            on_file |= (on_rank >> i & 1) << 8 * i;
        for (int i = 0; i < 8; i++) {
            chess->across[i][chess_across_index(on_rank)] =
                line(i, (struct offset){1, 0}, on_rank) * FILE_A;
            chess->upright[i][chess_upright_index(on_file)] =
                line(8 * i, (struct offset){0, 1}, on_file);
        }
    }
}
