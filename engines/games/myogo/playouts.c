/* A playout lists no moves: it writes a random kana on a random site until the board is full, and
 * scores the board once. */
#include "engines/games/myogo/myogo.h"

/* Plays from a state in which chance has finished. Records the moves unless `played` is NULL. */
PLAYOUT_INLINE int fill_board(const struct myogo *myogo, const struct myogo_state *now,
                              struct rng *rng, struct played_move *played)
{
    struct myogo_board board = now->board;
    struct rng dice = *rng;
    uint8_t sites[MYOGO_MAX_SITES];
    uint64_t choice_count = myogo_choice_count(myogo);
    const uint8_t *turn = &myogo->turns[now->placed];
    for (uint64_t left = myogo_empty_sites(now, sites); left > 0; left--, turn++) {
        uint64_t draw = rng_next(&dice);
        uint64_t index = (draw >> 32) * left >> 32;
        int kana = myogo_choices(myogo, now, *turn)[(uint32_t)draw * choice_count >> 32];
        struct played_move placement = {myogo_move(sites[index], kana), *turn & 1};
        sites[index] = sites[left - 1];
        myogo_write(myogo, &board, placement);
        if (played)
            *played++ = placement;
    }
    *rng = dice;
    return myogo_leader(myogo_totals(myogo, &board));
}

static int play_from_chance(const struct myogo *myogo, const struct myogo_state *now,
                            struct rng *rng, struct played_move *played)
{
    _Alignas(STATE_ALIGNMENT) char scratch[sizeof *now + MYOGO_MAX_SITES * KANA_COUNT];
    move_t moves[KANA_COUNT];
    memcpy(scratch, now, sizeof *now + myogo->deal_size);
    for (int player = PLAYER_CHANCE; player == PLAYER_CHANCE;) {
        int count = myogo_legal(myogo, scratch, moves);
        player = myogo_apply(myogo, scratch, moves[rng_below(rng, (uint32_t)count)]);
    }
    return fill_board(myogo, (const void *)scratch, rng, played);
}

PLAYOUT_INLINE int play(const struct myogo *myogo, const struct myogo_state *now, struct rng *rng,
                        struct played_move *played)
{
    return now->player == PLAYER_CHANCE ? play_from_chance(myogo, now, rng, played)
                                        : fill_board(myogo, now, rng, played);
}

int myogo_playout(const void *rules, const void *state, struct rng *rng)
{
    return play(rules, state, rng, NULL);
}

void myogo_traced_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    /* Every playout has the same length and branching. */
    uint16_t plies[2] = {0, 0};
    uint32_t log_branching[2] = {0, 0};
    for (int placed = now->placed; placed < myogo->placements; placed++) {
        int player = myogo->turns[placed] & 1;
        plies[player]++;
        log_branching[player] +=
            playout_log2((uint32_t)((myogo->placements - placed) * myogo_choice_count(myogo)));
    }
    for (int i = 0; i < batch->count; i++) {
        struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)i));
        struct played_move *played =
            batch->extras & PLAYOUT_MOVES ? &batch->moves[(size_t)i * PLAYOUT_PLY_CAP] : NULL;
        batch->outcomes[i] = (int8_t)play(myogo, now, &rng, played);
        if (batch->extras & PLAYOUT_LENGTH)
            memcpy(batch->plies[i], plies, sizeof plies);
        if (batch->extras & PLAYOUT_BRANCHING)
            memcpy(batch->log_branching[i], log_branching, sizeof log_branching);
    }
}
