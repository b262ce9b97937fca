/* The solver of Winands, Bjornsson and Saito (2008), with draws and chance. A proven node gives up
 * its subtree: its link holds the outcome instead. */
#include "engines/agents/uct/uct.h"

static uint32_t proof_of(int outcome)
{
    return (uint32_t)(LINK_DRAWN + 2 * outcome);
}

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

void uct_prove(struct uct *uct, int outcome)
{
    for (int depth = uct->depth - 1; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        struct uct_node node = step->node;
        node.quad->link[node.lane] = proof_of(outcome);
        if (outcome == -search_sign(step->player))
            node.quad->mean[node.lane] = TREE_SHUNNED / 2;
        if (!proves_parent(step->family, step->player, &outcome))
            return;
    }
    uct->root_proof = proof_of(outcome);
}
