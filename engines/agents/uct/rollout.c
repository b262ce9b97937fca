/* The playouts of UCT with options: in a batch, recorded for RAVE, or steered. MAST (Finnsson and
 * Bjornsson, 2008) prefers the moves that have done best anywhere in this trial's searches.
 * Decisive moves (Teytaud and Teytaud, 2010) never pass over a win. */
#include "engines/agents/uct/uct.h"
#include "engines/play/light_playout.h"

/* What MAST knows of one move of one player. Means run from -1 to 1, so an unseen move, which is
 * all zeros, stands in the middle. */
struct mast_move {
    float mean, count;
    int64_t rank; /* in the order of the means, with the low 32 bits clear */
};

static inline void mast_learn(struct mast_move *known, int reward)
{
    float mean = known->mean += ((float)reward - known->mean) / ++known->count;
    int32_t bits = 0;
    memcpy(&bits, &mean, sizeof bits);
    known->rank = (int64_t)(bits ^ (bits >> 31 & INT32_MAX)) * ((int64_t)1 << 32);
}

void uct_learn(struct uct *uct, const struct played_move *played, int count, int outcome)
{
    if (uct->rave)
        uct_rave_learn(uct, played, count, outcome);
    struct mast_move *mast = uct->mast;
    if (!mast)
        return;
    struct uct_keys keys = uct->keys;
    const int rewards[2] = {outcome, -outcome};
    for (int i = 0; i < count; i++)
        mast_learn(&mast[uct_key(keys, played[i].player, played[i].move)],
                   rewards[played[i].player]);
    for (const struct uct_step *step = uct->path; step < uct->path + uct->depth; step++)
        if (step->player != PLAYER_CHANCE)
            mast_learn(&mast[uct_key(keys, step->player, step->node.quad->move[step->node.lane])],
                       rewards[step->player]);
}

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The best by MAST; among equals, the first from `start` on. Each rank carries its place in that
 * order, so no branch depends on it. The list is padded with a move that cannot change the result.
 */
PLAYOUT_INLINE move_t mast_best(const struct mast_move *known, struct uct_keys keys, move_t *moves,
                                int count, uint32_t start)
{
    int4 padding = (int4){0} + (int32_t)moves[start];
    memcpy(moves + count, &padding, sizeof padding);
    int64_t best = INT64_MIN;
    uint32_t place = start - 1;
    for (const move_t *four = moves; four < moves + count; four += 4, place -= 4) {
        int64_t ranks[4];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++)
            ranks[i] = known[uct_key(keys, 0, four[i])].rank | (place - i);
        best = greater(best, greater(greater(ranks[0], ranks[1]), greater(ranks[2], ranks[3])));
    }
    return moves[start - 1 - (uint32_t)best];
}

/* Plays `state` on for at most `steered_plies`, which it adds to `uct->played`. Returns how many.
 * `is_simple` is a constant: MAST alone steers, among the legal moves, which are their own keys. */
PLAYOUT_INLINE int steer(struct uct *uct, void *state, move_t *moves, bool is_simple)
{
    const struct variant *variant = uct->variant;
    const struct uct_options *options = uct->options;
    const struct game_steps *steps = &variant->steps;
    const void *rules = variant->rules;
    struct uct_keys keys = {uct->keys.count, !is_simple && uct->keys.are_hashed};
    int player = steps->player(rules, state);
    int plies = 0;
    while (player >= PLAYER_CHANCE && plies < options->steered_plies) {
        int count = !is_simple && uct->is_light && player != PLAYER_CHANCE
                        ? steps->promising(rules, state, &uct->rng, moves)
                        : steps->legal(rules, state, moves);
        move_t move = 0;
        if (player == PLAYER_CHANCE) {
            move = playout_draw(steps->weight, rules, state, moves, count, &uct->rng);
        } else if (is_simple || !options->decisive ||
                   !search_find_win(variant, state, player, moves, count, uct->scratch, &move)) {
            uint32_t drawn = rng_below(&uct->rng, (uint32_t)count);
            move = (is_simple || uct->mast) && rng_unit(&uct->rng) >= options->mast_epsilon
                       ? mast_best(uct->mast + uct_key(keys, player, 0), keys, moves, count, drawn)
                       : moves[drawn];
        }
        if (player != PLAYER_CHANCE)
            uct->played[plies++] = (struct played_move){move, player};
        player = steps->apply(rules, state, move);
    }
    return plies;
}

/* Finishes a playout uniformly, and for RAVE adds its moves to the `*plies` of `uct->played`. */
static int finish_unsteered(struct uct *uct, const void *state, int *plies)
{
    if (!uct->rave)
        return light_playout_one(uct->variant, state, &uct->rng);
    int8_t outcome = 0;
    uint16_t made[2] = {0, 0};
    light_playout_many(uct->variant, state,
                       &(struct playouts){.seed = rng_next(&uct->rng),
                                          .count = 1,
                                          .extras = PLAYOUT_LENGTH | PLAYOUT_MOVES,
                                          .outcomes = &outcome,
                                          .plies = &made,
                                          .moves = uct->played + *plies});
    *plies += made[0] + made[1];
    return outcome;
}

static int steered_playout(struct uct *uct)
{
    const struct variant *variant = uct->variant;
    _Alignas(STATE_ALIGNMENT) char state[variant_state_stride(variant)];
    move_t moves[variant->max_moves + MOVE_SLACK];
    memcpy(state, uct->state, variant->state_size);
    bool is_simple = !uct->options->decisive && !uct->is_light && !uct->keys.are_hashed;
    int plies = is_simple ? steer(uct, state, moves, true) : steer(uct, state, moves, false);
    int player = variant->steps.player(variant->rules, state);
    int outcome = player >= PLAYER_CHANCE && plies < PLAYOUT_PLY_CAP
                      ? finish_unsteered(uct, state, &plies)
                      : search_outcome(variant, state, player);
    uct_learn(uct, uct->played, plies, outcome);
    return outcome;
}

/* The sum of the outcomes. */
static int batch_playouts(struct uct *uct, int count)
{
    int8_t outcomes[UCT_MAX_LEAF_PLAYOUTS];
    uint16_t plies[UCT_MAX_LEAF_PLAYOUTS][2];
    struct playouts batch = {
        .seed = rng_next(&uct->rng),
        .count = count,
        .extras = uct->tree.has_amaf ? PLAYOUT_LENGTH | PLAYOUT_MOVES : 0,
        .outcomes = outcomes,
        .plies = plies,
        .moves = uct->played,
    };
    light_playout_many(uct->variant, uct->state, &batch);
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += outcomes[i];
    for (int i = 0; batch.extras && i < count; i++)
        uct_learn(uct, &uct->played[(size_t)i * PLAYOUT_PLY_CAP], plies[i][0] + plies[i][1],
                  outcomes[i]);
    return sum;
}

uint32_t uct_roll_out(struct uct *uct)
{
    int count = uct->options->leaf_playouts;
    int sum = 0;
    if (uct->options->mast || uct->options->decisive) {
        for (int i = 0; i < count; i++)
            sum += steered_playout(uct);
    } else if (uct->options->fill_board) {
        for (int i = 0, outcome = 0; i < count; i++)
            sum += uct_rave_fill(uct, &outcome) ? outcome : batch_playouts(uct, 1);
    } else if (count > 1 || uct->tree.has_amaf) {
        sum = batch_playouts(uct, count);
    } else {
        sum = light_playout_one(uct->variant, uct->state, &uct->rng);
    }
    return (uint32_t)(count + sum);
}

void uct_prepare_playouts(struct uct *uct, struct pool *pool)
{
    const struct variant *variant = uct->variant;
    const struct uct_options *options = uct->options;
    bool sees_moves = uct->tree.has_amaf || options->mast || options->decisive;
    if (sees_moves && !uct->played) {
        uint32_t count = search_key_count(variant);
        uct->keys = (struct uct_keys){count, variant->move_range - 1 >= count};
        uct->is_light = variant->more->light_playouts && variant->steps.promising;
        /* One more, for a playout that is first steered and then finished. */
        uct->played = pool_alloc(pool, (size_t)(options->leaf_playouts + 1) * PLAYOUT_PLY_CAP,
                                 sizeof *uct->played);
        if (options->mast)
            uct->mast = pool_alloc(pool, 2 * (size_t)count, sizeof *uct->mast);
        if (uct->tree.has_amaf)
            uct_rave_open(uct, pool);
    } else if (uct->mast && uct->mast_is_stale) {
        memset(uct->mast, 0, 2 * sizeof *uct->mast * uct->keys.count);
    }
    uct->mast_is_stale = false;
}
