/* The state and hot steps of Dots and Boxes, compiled in dots.c and again in tuned_avx2.c.
 *
 *     +  0  +  1  +       A move is an edge: first those across, then those down.
 *     6 [0] 7 [1] 8
 *     +  2  +  3  +       Boxes are bits. Two sets of them count each box's drawn sides in
 *     9 [2] 10[3] 11      binary, so the fourth side is the one that overflows.
 *     +  4  +  5  +
 */
#ifndef MARATHON_ENGINES_GAMES_DOTS_STEPS_H
#define MARATHON_ENGINES_GAMES_DOTS_STEPS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum {
    DOTS_MAX_SIDE = 10,
    DOTS_MAX_BOXES = DOTS_MAX_SIDE * DOTS_MAX_SIDE,
    DOTS_MAX_EDGES = 2 * DOTS_MAX_SIDE * (DOTS_MAX_SIDE + 1),
    DOTS_BOX_WORDS = 2,
    DOTS_EDGE_WORDS = 4,
};

struct dots {
    uint64_t beside[DOTS_BOX_WORDS][DOTS_MAX_EDGES]; /* the one or two boxes of each edge */
    uint8_t sides[DOTS_MAX_BOXES][4];
    int width, height, boxes, edges;
    int box_words, edge_words;
    double komi;
    const struct site *sites; /* the edges, then the boxes */
};

struct dots_boxes {
    uint64_t ones[DOTS_BOX_WORDS], twos[DOTS_BOX_WORDS];
    uint64_t seconds[DOTS_BOX_WORDS]; /* those that player 1 has closed */
};

struct dots_state {
    uint64_t free[DOTS_EDGE_WORDS];
    struct dots_boxes boxes;
    int16_t mover, edges_left;
    int16_t points[2];
};

void dots_tune_avx2(struct variant *variant);

/* Draws an edge for the player whose number fills `mover`, and tells whether it closes a box. */
PLAYOUT_INLINE bool dots_draw(const struct dots *dots, int words, struct dots_boxes *boxes,
                              move_t edge, uint64_t mover)
{
    uint64_t any = 0;
#pragma GCC unroll 2
    for (int i = 0; i < words; i++) {
        uint64_t carry = boxes->ones[i] & dots->beside[i][edge], closed = boxes->twos[i] & carry;
        boxes->ones[i] ^= dots->beside[i][edge];
        boxes->twos[i] ^= carry;
        boxes->seconds[i] |= closed & mover;
        any |= closed;
    }
    return any;
}

/* The number of boxes that a free edge would close. */
static inline int dots_closable(const struct dots *dots, const struct dots_boxes *boxes,
                                move_t edge)
{
    int count = 0;
    for (int i = 0; i < DOTS_BOX_WORDS; i++)
        count += word_count(boxes->ones[i] & boxes->twos[i] & dots->beside[i][edge]);
    return count;
}

static inline int dots_player(const void *rules, const void *state)
{
    (void)rules;
    const struct dots_state *now = state;
    return now->edges_left ? now->mover : PLAYER_NONE;
}

static inline int dots_legal(const void *rules, const void *state, move_t *moves)
{
    const struct dots *dots = rules;
    const struct dots_state *now = state;
    for (int i = 0; i < dots->edge_words; i++)
        moves = word_list(now->free[i], 64 * i, moves);
    return now->edges_left;
}

static inline int dots_apply(const void *rules, void *state, move_t move)
{
    struct dots_state *now = state;
    now->points[now->mover] += dots_closable(rules, &now->boxes, move);
    now->mover ^= !dots_draw(rules, DOTS_BOX_WORDS, &now->boxes, move, -(uint64_t)now->mover);
    bitset_flip(now->free, move);
    now->edges_left--;
    return dots_player(rules, state);
}

static inline int dots_outcome(const void *rules, const void *state)
{
    const struct dots *dots = rules;
    const struct dots_state *now = state;
    return kit_sign(now->points[0] - now->points[1] - dots->komi);
}

/* A random game is a shuffle of the free edges. */
PLAYOUT_INLINE int dots_shuffle(const struct dots *dots, int words, const struct dots_state *now,
                                struct rng *shared)
{
    struct rng rng = *shared;
    move_t edges[DOTS_MAX_EDGES + MOVE_SLACK];
    struct dots_boxes boxes = now->boxes;
    uint64_t mover = -(uint64_t)now->mover;
    for (uint64_t left = (uint64_t)dots_legal(dots, now, edges); left;) {
        /* One word gives four draws, each from what the last left over; the bias is below 2^-32. */
        unsigned __int128 ticket = rng_next(&rng);
#pragma GCC unroll 4
        for (int i = 0; i < 4 && left; i++) {
            ticket = (unsigned __int128)(uint64_t)ticket * left;
            move_t edge = edges[ticket >> 64];
            edges[ticket >> 64] = edges[--left];
            mover ^= -(uint64_t)!dots_draw(dots, words, &boxes, edge, mover);
        }
    }
    *shared = rng;
    int seconds = word_count(boxes.seconds[0]) + word_count(boxes.seconds[1]);
    return kit_sign(dots->boxes - 2 * seconds - dots->komi);
}

static inline int dots_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct dots *dots = rules;
    return dots->box_words == 1 ? dots_shuffle(dots, 1, state, rng)
                                : dots_shuffle(dots, DOTS_BOX_WORDS, state, rng);
}

static inline void dots_traced_playouts(const void *rules, const void *state,
                                        const struct playouts *batch)
{
    struct dots_state scratch;
    move_t moves[DOTS_MAX_EDGES + MOVE_SLACK];
    playout_loop_batch(KIT_LOOP(dots, sizeof scratch), rules, state, &scratch, moves, batch);
}

#endif
