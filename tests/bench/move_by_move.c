/* Prints the CPU seconds of one random move of Connect Four, made through `legal` and `apply`. */
#include "base/clock.h"
#include "engines/catalog/recipe.h"

enum { MOVES = 3000000 };

int main(void)
{
    struct registry registry;
    struct error error;
    registry_open(&registry);
    struct variant *variant = variant_open(&registry, "connect4", &error);
    const struct game_steps *steps = &variant->steps;
    void *state = variant_new_state(variant, &registry.pool);
    move_t *moves = variant_new_moves(variant, &registry.pool);
    struct rng rng = rng_seeded(1);
    double began = clock_cpu();
    for (int made = 0; made < MOVES; made++) {
        uint32_t count = (uint32_t)steps->legal(variant->rules, state, moves);
        if (steps->apply(variant->rules, state, moves[rng_below(&rng, count)]) == PLAYER_NONE)
            steps->start(variant->rules, state);
    }
    printf("%g\n", (clock_cpu() - began) / MOVES);
    variant_close(variant);
    registry_close(&registry);
    return 0;
}
