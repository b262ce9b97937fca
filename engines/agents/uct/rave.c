/* RAVE (Gelly and Silver, 2011): a move is credited with every playout in which its player made it
 * later. GRAVE (Cazenave, 2015): a node with few visits borrows those statistics from the nearest
 * well-visited ancestor where the same player moves. */
#include "engines/agents/uct/uct.h"

/* Files the statistics of an ancestor by move. */
static void lend(struct uct *uct, struct family *lender, int player)
{
    const struct amaf *amaf = family_amaf(lender);
    uct->lender_stamps[player] = ++uct->stamp;
    for (int i = 0; i < lender->count; i++) {
        struct uct_move *known = uct_move_of(uct, player, lender->quads[i / 4].move[i % 4]);
        known->amaf_wins = amaf[i / 4].wins[i % 4];
        known->amaf_playouts = amaf[i / 4].playouts[i % 4];
        known->amaf_stamp = uct->stamp;
    }
}

/* Notes a family that may lend to those below it. True if it should borrow instead. */
static bool borrows(struct uct *uct, struct family *family, int player, int32_t visits)
{
    if (!uct->lenders[player] || visits > uct->options->grave_visits) {
        uct->lenders[player] = family;
        uct->lender_stamps[player] = 0;
        return false;
    }
    if (uct->lender_stamps[player] == 0)
        lend(uct, uct->lenders[player], player);
    return true;
}

/* A move that the lender does not have keeps its own statistics. */
static void borrow(const struct uct *uct, const struct quad *quad, int player, struct amaf *amaf)
{
    for (int lane = 0; lane < 4; lane++) {
        const struct uct_move *known = uct_move_of(uct, player, quad->move[lane]);
        if (known->amaf_stamp == uct->lender_stamps[player]) {
            amaf->wins[lane] = known->amaf_wins;
            amaf->playouts[lane] = known->amaf_playouts;
        }
    }
}

size_t uct_rave_select(struct uct *uct, struct family *family, int player, int32_t visits,
                       float exploration)
{
    bool borrowing = uct->options->grave && borrows(uct, family, player, visits);
    float bias = (float)uct->options->rave_bias;
    float best = -INFINITY;
    size_t index = 0;
    for (int i = 0; i < family_quad_count(family); i++) {
        const struct quad *quad = &family->quads[i];
        struct amaf amaf = family_amaf(family)[i];
        if (borrowing)
            borrow(uct, quad, player, &amaf);
        /* With n visits and m playouts, the latter weigh m / (n + m + bias n m). */
        float4 weight = float4_of(quad->visits) * (1 + bias * amaf.playouts);
        float4 blend = (weight * quad->mean + amaf.wins) / (weight + amaf.playouts);
        float4 greatest =
            score_greatest(score_tag(blend + exploration * quad->spread, (int4){0, 1, 2, 3}));
        if (greatest[0] > best) {
            best = greatest[0];
            index = 4 * (size_t)i + score_index(greatest);
        }
    }
    return index;
}

static void credit(const struct uct *uct, struct family *family, int player, float wins)
{
    struct amaf *amaf = family_amaf(family);
    for (int i = 0; i < family_quad_count(family); i++) {
        const move_t *moves = family->quads[i].move;
        int4 stamps = {(int32_t)uct_move_of(uct, player, moves[0])->played_stamp,
                       (int32_t)uct_move_of(uct, player, moves[1])->played_stamp,
                       (int32_t)uct_move_of(uct, player, moves[2])->played_stamp,
                       (int32_t)uct_move_of(uct, player, moves[3])->played_stamp};
        float4 played = float4_of(-(stamps == (int32_t)uct->stamp));
        amaf[i].playouts += played;
        amaf[i].wins += wins * played;
    }
}

void uct_rave_learn(struct uct *uct, const struct played_move *played, int count, int outcome)
{
    uct->stamp++;
    for (int i = 0; i < count; i++)
        uct_move_of(uct, played[i].player, played[i].move)->played_stamp = uct->stamp;
    for (int depth = uct->depth - 1; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        if (step->player == PLAYER_CHANCE)
            continue;
        move_t move = step->node.quad->move[step->node.lane];
        uct_move_of(uct, step->player, move)->played_stamp = uct->stamp;
        credit(uct, step->family, step->player,
               0.5F * (float)(1 + search_sign(step->player) * outcome));
    }
}
