/* The way back up the tree, at the end of a simulation. Part of simulate.c. */
#ifndef MARATHON_ENGINES_AGENTS_UCT_BACK_UP_H
#define MARATHON_ENGINES_AGENTS_UCT_BACK_UP_H

#include "base/maths.h"
#include "engines/agents/uct/uct.h"

#define SIMULATE_INLINE static inline __attribute__((always_inline))

/* c sqrt(ln visits). Beyond the table, the logarithm comes from the leading ten bits. */
SIMULATE_INLINE float exploration_at(const struct uct *uct, int32_t visits)
{
    if (__builtin_expect(visits < UCT_LOG_COUNT, true))
        return uct->explorations[visits];
    int shift = __builtin_clz(UCT_LOG_COUNT - 1) - __builtin_clz((unsigned)visits);
    float log = uct->logs[visits >> shift] + (float)shift * (float)MATHS_LN2;
    return (float)uct->options->c * sqrtf(log);
}

SIMULATE_INLINE uint32_t points_of(const struct uct *uct, int player, uint32_t points, bool plain)
{
    uint32_t most = plain ? 2 : 2 * (uint32_t)uct->options->leaf_playouts;
    return player == 1 ? most - points : points;
}

/* Counts a visit to each node of the path, from the last to the first. A proven draw stands in
 * for a move that had looked worse. */
SIMULATE_INLINE void back_up(struct uct *uct, uint32_t points)
{
    float share = 0.5F / (float)uct->options->leaf_playouts;
    for (int depth = uct->depth - 1; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        uint32_t own = points_of(uct, step->player, points, false);
        if (step->family->has_draw && uct_prefers_draw(step->family, step->node))
            points = (uint32_t)uct->options->leaf_playouts;
        node_visit(step->node, own, share);
        if (uct->tree.has_squares)
            uct_note_square(step, (float)own * share);
    }
}

SIMULATE_INLINE void choose_by_ucb(const struct uct *uct, struct family *family, int32_t visits)
{
    family_choose(family, family_select(&uct->tree, family, exploration_at(uct, visits)));
}

/* Stores the whole vector, since a load of it would stall on a store of one lane. */
SIMULATE_INLINE void float4_set(float4 *vector, size_t lane, float value)
{
    static const int4 masks[4] = {{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, -1}};
    int4 values = (int4)(float4){value, value, value, value};
    *vector = (float4)(((int4)*vector & ~masks[lane]) | (values & masks[lane]));
}

/* Plain UCT also selects here, for the next descent. The selections of a path then overlap in the
 * processor, where on the way down each would wait for the one above. */
SIMULATE_INLINE void back_up_plain(struct uct *uct, uint32_t points)
{
    const uint32_t by_player[] = {points, points, 2 - points}; /* from chance on */
    const struct uct_step *step = uct->path, *end = step + uct->depth;
    uint32_t last = *CHOSEN(end[-1].family, link);
    int32_t visits = uct->root_visits + 1;
    do {
        struct family *family = step->family;
        struct uct_node node = family_chosen_child(family);
        uint32_t *own_points = CHOSEN(family, points);
        int32_t own_visits = (int32_t)++ * CHOSEN(family, visits);
        *own_points += by_player[family->player - PLAYER_CHANCE];
        struct visit_factors factors = __builtin_expect(own_visits < UCT_LOG_COUNT, true)
                                           ? uct->factors[own_visits]
                                           : visit_factors_of(own_visits);
        float4_set(&node.quad->mean, node.lane, (float)*own_points * factors.mean);
        float4_set(&node.quad->spread, node.lane, factors.spread);
        choose_by_ucb(uct, family, visits);
        visits = own_visits;
    } while (++step < end);
    if (link_is_family(last))
        choose_by_ucb(uct, tree_family(&uct->tree, last), visits);
}

#endif
