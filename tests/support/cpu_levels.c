/* oracle_check_cpu_levels, of oracles.h. */
#include "base/cpu.h"
#include "engines/api/playout.h"
#include "tests/support/oracles.h"

/* A batch in lanes is large enough to fill the widest, and to end in a part of one. */
enum { MAX_STEPS = 400, BATCH = 19, FEW = 2 };

static uint64_t digest_playouts(const struct variant *variant, const void *state, struct rng *rng)
{
    const struct game_steps *steps = &variant->steps;
    if (!steps->playout && !steps->playouts && !steps->traced_playouts)
        return 0;
    uint64_t digest = 0;
    for (int i = 0; i < (steps->playouts ? BATCH : FEW); i++)
        digest = hash_join(digest, playout_one(variant, state, rng));
    for (unsigned extras = 0; extras <= (PLAYOUT_LENGTH | PLAYOUT_BRANCHING); extras++) {
        bool in_lanes = steps->playouts && !(extras & ~steps->playout_extras);
        int8_t outcomes[BATCH] = {0};
        uint16_t plies[BATCH][2] = {{0}};
        uint32_t logs[BATCH][2] = {{0}};
        playout_many(variant, state,
                     &(struct playouts){rng_next(rng), in_lanes ? BATCH : FEW, extras, outcomes,
                                        plies, logs});
        digest = hash_bytes(digest, outcomes, sizeof outcomes);
        digest = hash_bytes(digest, plies, extras & PLAYOUT_LENGTH ? sizeof plies : 0);
        digest = hash_bytes(digest, logs, extras & PLAYOUT_BRANCHING ? sizeof logs : 0);
    }
    return digest;
}

static uint64_t digest_advice(const struct variant *variant, const void *state, int player)
{
    const struct game_steps *steps = &variant->steps;
    double value = steps->heuristic ? steps->heuristic(variant->rules, state) : 0;
    move_t move = 0;
    bool wins =
        player >= 0 && steps->winning_move && steps->winning_move(variant->rules, state, &move);
    return hash_bytes(wins ? move + 1 : 0, &value, sizeof value);
}

/* Of all that can steer play, over one random game. Playouts start after 0, 3, 12, 39... moves. */
static uint64_t digest_game(struct variant *variant)
{
    const struct game_steps *steps = &variant->steps;
    void *state = variant_new_state(variant, &variant->pool);
    move_t *moves = variant_new_moves(variant, &variant->pool);
    struct rng rng = rng_seeded(hash_text(0, variant->spec));
    uint64_t digest = 0;
    int player = steps->player(variant->rules, state);
    for (int step = 0, next_playouts = 0; step < MAX_STEPS && player >= PLAYER_CHANCE; step++) {
        int count = steps->legal(variant->rules, state, moves);
        digest = hash_bytes(digest, moves, count * sizeof *moves);
        digest = hash_join(digest, steps->hash(variant->rules, state));
        digest = hash_join(digest, digest_advice(variant, state, player));
        if (step == next_playouts) {
            digest = hash_join(digest, digest_playouts(variant, state, &rng));
            next_playouts = 3 * step + 3;
        }
        player = steps->apply(variant->rules, state, moves[rng_below(&rng, count)]);
    }
    return hash_join(digest, player == PLAYER_NONE ? steps->outcome(variant->rules, state) : 2);
}

static uint64_t digest_at_level(struct registry *registry, const char *spec, unsigned level)
{
    unsigned usual = registry->cpu;
    registry->cpu = level;
    struct variant *variant = testing_variant(registry, spec);
    registry->cpu = usual;
    uint64_t digest = digest_game(variant);
    variant_close(variant);
    return digest;
}

void oracle_check_cpu_levels(struct registry *registry, const char *spec)
{
    static const unsigned levels[] = {CPU_AVX2, CPU_AVX2 | CPU_FAST_PDEP,
                                      CPU_AVX2 | CPU_FAST_PDEP | CPU_AVX512};
    uint64_t portable = digest_at_level(registry, spec, 0);
    for (int i = 0; i < COUNT_OF(levels); i++)
        if (!(levels[i] & ~registry->cpu))
            require(digest_at_level(registry, spec, levels[i]) == portable,
                    "%s plays otherwise with the CPU flags %u than on the portable path", spec,
                    levels[i]);
}
