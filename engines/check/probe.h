/* One position under inspection, and the checks that take one. */
#ifndef MARATHON_ENGINES_CHECK_PROBE_H
#define MARATHON_ENGINES_CHECK_PROBE_H

#include "engines/api/game.h"

/* Buffers that a game writes to are followed by a guard, to show a write past their end. */
enum { GUARD_SIZE = 256, GUARD_BYTE = 0xa5 };

struct probe {
    const struct variant *variant;
    const struct game_steps *steps;
    const void *rules;
    struct error *error;
    struct rng rng;

    void *state;
    int player;
    move_t *moves;
    int move_count;

    /* Scratch. */
    void *next, *seen, *other_seen;
    move_t *other_moves, *sample_moves;
    char (*texts)[MOVE_TEXT_SIZE];
    struct piece *pieces;
};

void probe_open(struct probe *probe, const struct variant *variant, struct pool *pool,
                struct error *error);

/* Aligned and zeroed, with a guard after it. */
void *guarded_alloc(struct pool *pool, size_t size);
bool guard_is_whole(const void *memory, size_t size);

/* -1 if it is not among them. */
int moves_find(const move_t *moves, int count, move_t move);

/* Makes a move in `next`, which starts as a copy of the state, and checks what `apply` returns. */
bool probe_try(struct probe *probe, move_t move, int *player);

/* Sets `player`, `moves` and `move_count` from the state, and checks them. */
bool probe_read(struct probe *probe);

/* After probe_read. The first checks what the steps say of the state; the second, which costs
 * more, tries each legal move. */
bool probe_check_state(struct probe *probe);
bool probe_check_moves(struct probe *probe);

/* Checks the steps that show `state`, which may be an observation. */
bool probe_check_display(struct probe *probe, const void *state);

/* These pass a game without `observe`. The first comes after probe_read, and checks what each seat
 * knows of the state. The second deals games of its own, and checks the odds of their resamples. */
bool probe_check_secrets(struct probe *probe);
bool probe_check_odds(struct probe *probe);

#endif
