/* Holds a game's `random_play` to the moves that `legal` and `apply` give. */
#include "engines/api/random_play.h"
#include "engines/check/conformance.h"
#include "engines/check/probe.h"

struct table {
    struct random_game games[RANDOM_PLAY_GAMES];
    struct rng rngs[RANDOM_PLAY_GAMES][MAX_SEATS];
    int most;
};

static void table_lay(struct table *table, const struct variant *variant, const void *state,
                      struct rng rng, struct pool *pool)
{
    for (int i = 0; i < RANDOM_PLAY_GAMES; i++) {
        for (int seat = 0; seat < MAX_SEATS; seat++)
            table->rngs[i][seat] = rng_seeded(rng_next(&rng));
        table->games[i] = (struct random_game){
            memcpy(guarded_alloc(pool, variant->state_size), state, variant->state_size),
            table->rngs[i], guarded_alloc(pool, (size_t)table->most * sizeof(move_t)),
            variant->steps.player(variant->rules, state)};
    }
}

/* What sets `tuned` apart from `plain`, or NULL. */
static const char *difference(const struct variant *variant, const struct random_game *tuned,
                              const struct random_game *plain, int most)
{
    size_t plies = 0;
    for (int seat = 0; seat < MAX_SEATS; seat++)
        plies += (size_t)plain->made[seat];
    if (!guard_is_whole(tuned->state, variant->state_size) ||
        !guard_is_whole(tuned->moves, (size_t)most * sizeof(move_t)))
        return "writes past the end of a state or its moves";
    if (memcmp(tuned->moves, plain->moves, plies * sizeof(move_t)) != 0)
        return "makes other moves than draws from `legal` do";
    if (memcmp(tuned->made, plain->made, sizeof plain->made) != 0)
        return "miscounts the seats' moves";
    if (tuned->player != plain->player ||
        memcmp(tuned->state, plain->state, variant->state_size) != 0)
        return "leaves another state or player than `apply` does";
    if (plain->player >= PLAYER_CHANCE &&
        memcmp(tuned->rngs, plain->rngs, MAX_SEATS * sizeof *plain->rngs) != 0)
        return "must draw once from the mover's stream for each move";
    return NULL;
}

bool conformance_check_random_play(const struct variant *variant, const void *state, uint64_t seed,
                                   struct error *error)
{
    if (!variant->more->random_play || variant->steps.player(variant->rules, state) < 0)
        return true;
    const char *fault = NULL;
    struct pool pool = {0};
    for (int most = 1; most < PLAYOUT_PLY_CAP && !fault; most += 1 + most / 2) {
        struct table tuned = {.most = most}, plain = {.most = most};
        struct rng rng = rng_seeded(hash_join(seed, (uint64_t)most));
        int count = most % 2 ? 1 + (int)rng_below(&rng, RANDOM_PLAY_GAMES) : RANDOM_PLAY_GAMES;
        table_lay(&tuned, variant, state, rng, &pool);
        table_lay(&plain, variant, state, rng, &pool);
        variant->more->random_play(variant->rules, tuned.games, count, most);
        random_play_plainly(variant, plain.games, count, most);
        for (int i = 0; i < count && !fault; i++)
            fault = difference(variant, &tuned.games[i], &plain.games[i], most);
    }
    pool_free(&pool);
    return !fault || error_set(error, "`random_play` %s", fault);
}
