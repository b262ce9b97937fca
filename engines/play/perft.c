#include "engines/play/perft.h"

#include <string.h>

/* A state and a move list for each depth that is left. */
struct walk {
    const struct variant *variant;
    char *states;
    move_t *moves;
    int64_t count;
    struct error *error;
};

static bool walk_from(struct walk *walk, const void *state, int player, int depth)
{
    const struct variant *variant = walk->variant;
    if (player == PLAYER_FAILED)
        return variant_failure(variant, state, walk->error);
    if (player == PLAYER_NONE || depth == 0) {
        walk->count += depth == 0;
        return true;
    }
    move_t *moves = walk->moves + (size_t)(depth - 1) * (variant->max_moves + MOVE_SLACK);
    int count = variant->steps.legal(variant->rules, state, moves);
    if (depth == 1) {
        walk->count += count;
        return true;
    }
    void *next = walk->states + (depth - 1) * variant_state_stride(variant);
    for (int i = 0; i < count; i++) {
        memcpy(next, state, variant->state_size);
        if (!walk_from(walk, next, variant->steps.apply(variant->rules, next, moves[i]), depth - 1))
            return false;
    }
    return true;
}

bool perft_count(const struct variant *variant, const void *state, int depth, int64_t *count,
                 struct error *error)
{
    *count = depth == 0;
    return variant->steps.player(variant->rules, state) == PLAYER_NONE ||
           perft_continue(variant, state, depth, count, error);
}

bool perft_continue(const struct variant *variant, const void *state, int depth, int64_t *count,
                    struct error *error)
{
    if (variant->more->perft && depth > 0) {
        *count = variant->more->perft(variant->rules, state, depth);
        return true;
    }
    struct pool pool = {0};
    struct walk walk = {
        .variant = variant,
        .states = pool_alloc(&pool, depth + 1, variant_state_stride(variant)),
        .moves = pool_alloc(&pool, depth + 1, (variant->max_moves + MOVE_SLACK) * sizeof(move_t)),
        .error = error,
    };
    bool done = walk_from(&walk, state, variant->steps.player(variant->rules, state), depth);
    pool_free(&pool);
    *count = walk.count;
    return done && variant_is_sound(variant, error);
}
