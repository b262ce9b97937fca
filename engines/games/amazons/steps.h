/* The state and hot steps of Amazons, compiled in amazons.c and again in tuned_avx2.c.
 *
 * The board is held four times, as lines of 16 bits: rows, columns and both diagonals, which wrap
 * round. A square's four lines side by side make its star, on which one word's arithmetic finds
 * all eight rays:
 *
 *     63 .. falling .. 48   47 .. rising .. 32   31 .. column .. 16   15 .. row .. 0
 *
 * A queen's move is 64 * from + the bit of that star. An arrow is `first_arrow` + its square. */
#ifndef MARATHON_ENGINES_GAMES_AMAZONS_STEPS_H
#define MARATHON_ENGINES_GAMES_AMAZONS_STEPS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum {
    AMAZONS_MAX_SIZE = 15, /* so that every line ends in a wall */
    AMAZONS_MAX_SQUARES = AMAZONS_MAX_SIZE * AMAZONS_MAX_SIZE,
    AMAZONS_QUEENS = 4,
    AMAZONS_AXES = 4,
    AMAZONS_MAX_MOVES = AMAZONS_QUEENS * AMAZONS_AXES * AMAZONS_MAX_SIZE,
    AMAZONS_NO_SHOOTER = 0xff,
};

#define AMAZONS_LINES_ONE 0x0001000100010001U

struct amazons_square {
    uint64_t self;  /* its own bit in each line of its star */
    uint64_t walls; /* the bits of its star that are not on a line through it */
    uint64_t names; /* of those lines, 16 bits each; unlike `lines`, they do not wrap round */
    uint8_t lines[AMAZONS_AXES];
} __attribute__((aligned(32)));

/* Squares that hold a queen or an arrow. The rows come first. */
struct amazons_lines {
    uint16_t bits[AMAZONS_AXES * 16];
};

struct amazons {
    struct amazons_lines alone[AMAZONS_MAX_SQUARES]; /* each square by itself */
    struct amazons_square squares[AMAZONS_MAX_SQUARES];
    uint8_t targets[AMAZONS_MAX_SQUARES * 64]; /* by a queen's move */
    int size;
    move_t first_arrow;
    uint8_t lines[AMAZONS_MAX_SQUARES][AMAZONS_AXES]; /* of `squares` again, one step nearer */

    /* An arrow cuts the bits `cuts[cut_numbers[queen][arrow]]` off the reach of a queen. Two small
     * tables stay in the first cache, where one of words would not. */
    uint64_t cuts[1 + 2 * 64];
    uint8_t (*cut_numbers)[256];
};

struct amazons_state {
    struct amazons_lines lines;
    uint8_t queens[2][AMAZONS_QUEENS]; /* in rising order */
    uint8_t mover;                     /* the loser at the end */
    uint8_t shooter;                   /* the square of the queen that has just moved */
    bool over;
    uint8_t unused[5];
};

void amazons_tune_avx2(struct variant *variant);

/* Whole vectors beat four small stores, which later loads would have to guess their way past. */
PLAYOUT_INLINE void amazons_flip(const struct amazons *amazons, struct amazons_lines *lines,
                                 unsigned square)
{
    typedef uint16_t axis_t __attribute__((vector_size(32), aligned(2)));
#pragma GCC unroll 4
    for (int first = 0; first < COUNT_OF(lines->bits); first += 16)
        *(axis_t *)(lines->bits + first) ^= *(const axis_t *)(amazons->alone[square].bits + first);
}

/* The line of a star that a bit is in. */
PLAYOUT_INLINE uint64_t amazons_line_of(unsigned bit)
{
    return (uint64_t)0xffff << (bit & 48);
}

/* What stands in the way on a square's star. */
PLAYOUT_INLINE uint64_t amazons_star(const struct amazons_lines *lines,
                                     const struct amazons_square *square)
{
    uint64_t star = square->walls;
#pragma GCC unroll 4
    for (int axis = 0; axis < AMAZONS_AXES; axis++)
        star |= (uint64_t)lines->bits[square->lines[axis]] << 16 * axis;
    return star;
}

/* The bits of its star that a queen or an arrow can reach from a square. */
PLAYOUT_INLINE uint64_t amazons_rays(uint64_t star, const struct amazons_square *square)
{
    uint64_t below = square->self - AMAZONS_LINES_ONE;
    /* Upward, a borrow runs to the first obstacle. Downward, obstacles cast shadows. */
    uint64_t up = (star - 2 * square->self) & ~star, shadow = star & below;
    shadow |= shadow >> 1 & 0x7fff * AMAZONS_LINES_ONE;
    shadow |= shadow >> 2 & 0x3fff * AMAZONS_LINES_ONE;
    shadow |= shadow >> 4 & 0x0fff * AMAZONS_LINES_ONE;
    shadow |= shadow >> 8 & 0x00ff * AMAZONS_LINES_ONE;
    return up | (below & ~shadow);
}

PLAYOUT_INLINE uint64_t amazons_reach(const struct amazons_lines *lines,
                                      const struct amazons_square *square)
{
    return amazons_rays(amazons_star(lines, square), square);
}

static inline int amazons_player(const void *rules, const void *state)
{
    (void)rules;
    const struct amazons_state *now = state;
    return now->over ? PLAYER_NONE : now->mover;
}

static inline int amazons_legal(const void *rules, const void *state, move_t *moves)
{
    const struct amazons *amazons = rules;
    const struct amazons_state *now = state;
    move_t *end = moves;
    if (now->shooter != AMAZONS_NO_SHOOTER) {
        const uint8_t *targets = amazons->targets + 64 * now->shooter;
        uint64_t reach = amazons_reach(&now->lines, &amazons->squares[now->shooter]);
        for (; reach; reach &= reach - 1)
            *end++ = amazons->first_arrow + targets[__builtin_ctzll(reach)];
        return (int)(end - moves);
    }
    for (int i = 0; i < AMAZONS_QUEENS; i++) {
        int from = now->queens[now->mover][i];
        end = word_list(amazons_reach(&now->lines, &amazons->squares[from]), 64 * from, end);
    }
    return (int)(end - moves);
}

/* How many of the lowest three bytes are below a square. */
PLAYOUT_INLINE unsigned amazons_rank(uint32_t queens, unsigned square)
{
    return ((queens & 0xff) < square) + ((queens >> 8 & 0xff) < square) +
           ((queens >> 16 & 0xff) < square);
}

PLAYOUT_INLINE void amazons_move_queen(const struct amazons *amazons, struct amazons_state *now,
                                       move_t move)
{
    uint8_t from = (uint8_t)(move / 64), to = amazons->targets[move];
    amazons_flip(amazons, &now->lines, from);
    amazons_flip(amazons, &now->lines, to);
    /* As bytes of one word: the gap closes, and another opens where the queen now belongs. */
    uint32_t queens = 0;
    memcpy(&queens, now->queens[now->mover], sizeof queens);
    uint32_t lower = (1U << 8 * amazons_rank(queens, from)) - 1;
    queens = (queens & lower) | (queens >> 8 & ~lower);
    lower = (1U << 8 * amazons_rank(queens, to)) - 1;
    queens = (queens & lower) | to * (lower + 1) | (queens & ~lower) << 8;
    memcpy(now->queens[now->mover], &queens, sizeof queens);
    now->shooter = to;
}

static inline int amazons_apply(const void *rules, void *state, move_t move)
{
    const struct amazons *amazons = rules;
    struct amazons_state *now = state;
    if (move < amazons->first_arrow) {
        amazons_move_queen(amazons, now, move);
        return now->mover;
    }
    amazons_flip(amazons, &now->lines, move - amazons->first_arrow);
    now->shooter = AMAZONS_NO_SHOOTER;
    now->mover ^= 1;
    for (int i = 0; i < AMAZONS_QUEENS; i++) {
        const struct amazons_square *square = &amazons->squares[now->queens[now->mover][i]];
        uint64_t beside = square->self << 1 | (square->self & ~AMAZONS_LINES_ONE) >> 1;
        if (beside & ~amazons_star(&now->lines, square))
            return now->mover;
    }
    now->over = true;
    return PLAYER_NONE;
}

static inline int amazons_outcome(const void *rules, const void *state)
{
    (void)rules;
    return -kit_win_for(((const struct amazons_state *)state)->mover);
}

/* A queen can always shoot back to where it came from. */
PLAYOUT_INLINE unsigned amazons_draw_arrow(const struct amazons *amazons, unsigned from,
                                           uint64_t star, uint64_t *dice)
{
    uint64_t bit = word_draw(amazons_rays(star, &amazons->squares[from]), dice);
    return amazons->targets[64 * from + __builtin_ctzll(bit)];
}

PLAYOUT_INLINE void amazons_shoot(const struct amazons *amazons, struct amazons_state *now,
                                  unsigned from, uint64_t *dice)
{
    uint64_t star = amazons_star(&now->lines, &amazons->squares[from]);
    amazons_flip(amazons, &now->lines, amazons_draw_arrow(amazons, from, star, dice));
    now->mover ^= 1;
}

/* Where a playout starts: after a random arrow, if one is due. */
PLAYOUT_INLINE struct amazons_state amazons_finish_turn(const struct amazons *amazons,
                                                        const void *state, uint64_t *dice)
{
    struct amazons_state now = *(const struct amazons_state *)state;
    if (now.shooter != AMAZONS_NO_SHOOTER)
        amazons_shoot(amazons, &now, now.shooter, dice);
    return now;
}

static inline int amazons_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct amazons *amazons = rules;
    uint64_t dice = dice_seeded(rng_next(rng));
    struct amazons_state now = amazons_finish_turn(amazons, state, &dice);
    for (;;) {
        uint8_t *queens = now.queens[now.mover];
        uint64_t reach[AMAZONS_QUEENS];
#pragma GCC unroll 4
        for (int i = 0; i < AMAZONS_QUEENS; i++)
            reach[i] = amazons_reach(&now.lines, &amazons->squares[queens[i]]);
        if (!(reach[0] | reach[1] | reach[2] | reach[3]))
            return -kit_win_for(now.mover);
        struct bit_place drawn = bitset_draw(reach, AMAZONS_QUEENS, &dice);
        unsigned from = queens[drawn.word], to = amazons->targets[64 * from + drawn.bit];
        queens[drawn.word] = (uint8_t)to;
        amazons_flip(amazons, &now.lines, from);
        amazons_flip(amazons, &now.lines, to);
        amazons_shoot(amazons, &now, to, &dice);
    }
}

static inline void amazons_traced_playouts(const void *rules, const void *state,
                                           const struct playouts *batch)
{
    struct amazons_state scratch;
    move_t moves[AMAZONS_MAX_MOVES + MOVE_SLACK];
    playout_loop_batch(KIT_LOOP(amazons, sizeof scratch), rules, state, &scratch, moves, batch);
}

#endif
