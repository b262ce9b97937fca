#include "engines/play/tags_in_play.h"

#include "engines/api/playout.h"

uint32_t tags_in_play(const struct variant *variant)
{
    enum { GAMES = 32, LONGEST_GAME = 500 };
    const struct game_steps *steps = &variant->steps;
    struct pool pool = {0};
    void *state = variant_new_state(variant, &pool);
    move_t *moves = variant_new_moves(variant, &pool);
    struct rng rng = rng_seeded(1);
    uint32_t tags = 0;
    for (int game = 0; game < GAMES && steps->move_facts; game++) {
        steps->start(variant->rules, state);
        int player = steps->player(variant->rules, state);
        for (int ply = 0; ply < LONGEST_GAME && player >= PLAYER_CHANCE; ply++) {
            int count = steps->legal(variant->rules, state, moves);
            move_t move = playout_draw(player == PLAYER_CHANCE ? steps->weight : NULL,
                                       variant->rules, state, moves, count, &rng);
            tags |= steps->move_facts(variant->rules, state, move).tags;
            player = steps->apply(variant->rules, state, move);
        }
        if (player == PLAYER_FAILED && variant->more->has_fault)
            break; /* it may be an endless loop, which takes seconds each time */
    }
    pool_free(&pool);
    return tags;
}
