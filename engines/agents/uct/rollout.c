/* The playouts of UCT with options: in a batch, recorded for RAVE, or steered. MAST (Finnsson and
 * Bjornsson, 2008) prefers the moves that have done best anywhere in this trial's searches.
 * Decisive moves (Teytaud and Teytaud, 2010) never pass over a win. */
#include "engines/agents/uct/uct.h"
#include "engines/play/light_playout.h"

static void mast_learn(struct uct *uct, int player, move_t move, int outcome)
{
    struct uct_move *known = uct_move_of(uct, player, move);
    /* Means run from -1 to 1, so an unseen move stands in the middle. */
    float reward = (float)(search_sign(player) * outcome);
    known->mast_mean += (reward - known->mast_mean) / ++known->mast_count;
}

void uct_learn(struct uct *uct, const struct played_move *played, int count, int outcome)
{
    if (uct->tree.has_amaf)
        uct_rave_learn(uct, played, count, outcome);
    if (!uct->options->mast)
        return;
    for (int i = 0; i < count; i++)
        mast_learn(uct, played[i].player, played[i].move, outcome);
    for (const struct uct_step *step = uct->path; step < uct->path + uct->depth; step++)
        if (step->player != PLAYER_CHANCE)
            mast_learn(uct, step->player, step->node.quad->move[step->node.lane], outcome);
}

/* The best by MAST; among equals, the first from `start` on. */
static move_t mast_best(const struct uct *uct, int player, const move_t *moves, int count,
                        int start)
{
    move_t best = moves[start];
    float best_mean = -INFINITY;
    for (int i = 0; i < count; i++) {
        move_t move = moves[start + i < count ? start + i : start + i - count];
        float mean = uct_move_of(uct, player, move)->mast_mean;
        best = mean > best_mean ? move : best;
        best_mean = mean > best_mean ? mean : best_mean;
    }
    return best;
}

static move_t steer(struct uct *uct, const void *state, int player, move_t *moves)
{
    const struct variant *variant = uct->variant;
    const struct uct_options *options = uct->options;
    /* Where uniform playouts say little, steered ones keep to sensible moves too. */
    bool is_light = variant->more->light_playouts && variant->steps.promising && player >= 0;
    int count = is_light ? variant->steps.promising(variant->rules, state, &uct->rng, moves)
                         : variant->steps.legal(variant->rules, state, moves);
    if (player == PLAYER_CHANCE)
        return playout_draw(variant->steps.weight, variant->rules, state, moves, count, &uct->rng);
    move_t win = 0;
    if (options->decisive &&
        search_find_win(variant, state, player, moves, count, uct->scratch, &win))
        return win;
    int drawn = (int)rng_below(&uct->rng, (uint32_t)count);
    if (options->mast && rng_unit(&uct->rng) >= options->mast_epsilon)
        return mast_best(uct, player, moves, count, drawn);
    return moves[drawn];
}

static int steered_playout(struct uct *uct)
{
    const struct variant *variant = uct->variant;
    _Alignas(STATE_ALIGNMENT) char state[variant_state_stride(variant)];
    move_t moves[variant->max_moves + MOVE_SLACK];
    memcpy(state, uct->state, variant->state_size);
    int player = variant->steps.player(variant->rules, state);
    int count = 0;
    while (player >= PLAYER_CHANCE && count < PLAYOUT_PLY_CAP) {
        move_t move = steer(uct, state, player, moves);
        if (player != PLAYER_CHANCE)
            uct->played[count++] = (struct played_move){move, player};
        player = variant->steps.apply(variant->rules, state, move);
    }
    int outcome = search_outcome(variant, state, player);
    uct_learn(uct, uct->played, count, outcome);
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
    } else if (count > 1 || uct->tree.has_amaf) {
        sum = batch_playouts(uct, count);
    } else {
        sum = light_playout_one(uct->variant, uct->state, &uct->rng);
    }
    return (uint32_t)(count + sum);
}
