/* The solver of Winands, Bjornsson and Saito (2008), with draws and chance. A proven node gives up
 * its subtree: its link holds the outcome instead.
 *
 * A draw is proven only once its siblings are, and UCB gives the bad ones among those ever fewer
 * visits. So `prove_draws` shuns a proven draw as it does a loss, and cuts off as fail-hard
 * alpha-beta does. Only the first draw of a family is then sure to be no loss. */
#include "engines/agents/uct/uct.h"

/* Whether the children prove their parent, given the `outcome` of one. If so, updates it. */
static bool proves_parent(struct family *family, int player, int *outcome)
{
    int sign = search_sign(player);
    if (player != PLAYER_CHANCE && *outcome == sign)
        return true;
    int best = *outcome;
    for (int i = 0; i < family->count; i++) {
        struct uct_node child = family_child(family, (size_t)i);
        uint32_t link = child.quad->link[child.lane];
        if (!link_is_proof(link) || (player == PLAYER_CHANCE && link_outcome(link) != best))
            return false;
        if (sign * link_outcome(link) > sign * best)
            best = link_outcome(link);
    }
    *outcome = best;
    return true;
}

bool uct_prefers_draw(const struct family *family, struct uct_node node)
{
    return family->has_draw && !link_is_proof(node.quad->link[node.lane]) &&
           node.quad->mean[node.lane] < 0.5F;
}

/* The node at `depth` of the path has `outcome`. */
static void prove_from(struct uct *uct, int depth, int outcome)
{
    for (; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        struct uct_node node = step->node;
        bool is_draw = uct->options->prove_draws && outcome == 0 && step->player != PLAYER_CHANCE;
        if (is_draw && depth == 0 && !step->family->has_draw)
            uct->drawing_move = node.quad->move[node.lane];
        step->family->has_draw |= is_draw;
        node.quad->link[node.lane] = link_of_outcome(outcome);
        if (outcome == -search_sign(step->player) || is_draw)
            node.quad->mean[node.lane] = TREE_SHUNNED / 2;
        if (!proves_parent(step->family, step->player, &outcome))
            return;
    }
    uct->root_proof = link_of_outcome(outcome);
}

/* Once a player has a draw in hand, a line in which the other has one too can be no better.
 * Returns the depth of the first such node that the path has left unproven, or -1. */
static int find_cutoff(const struct uct *uct)
{
    bool in_hand[2] = {false, false};
    for (int depth = 0; depth < uct->depth; depth++) {
        const struct uct_step *step = &uct->path[depth];
        if (step->player == PLAYER_CHANCE)
            in_hand[0] = in_hand[1] = false;
        else
            in_hand[step->player] |= step->family->has_draw;
        if (in_hand[0] && in_hand[1])
            return depth - 1;
        if (link_is_proof(step->node.quad->link[step->node.lane]))
            break;
    }
    return -1;
}

void uct_prove(struct uct *uct, int outcome)
{
    prove_from(uct, uct->depth - 1, outcome);
    while (uct->options->prove_draws && uct->root_proof == LINK_NONE) {
        int depth = find_cutoff(uct);
        if (depth < 0)
            return;
        prove_from(uct, depth, 0);
    }
}
