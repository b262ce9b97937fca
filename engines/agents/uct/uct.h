/* What the parts of UCT share. */
#ifndef MARATHON_ENGINES_AGENTS_UCT_UCT_H
#define MARATHON_ENGINES_AGENTS_UCT_UCT_H

#include "engines/agents/maxn.h"
#include "engines/agents/uct/tree.h"

struct uct_options {
    int64_t playouts;
    double ms, c;
    int memory;
    bool solver, reuse, rave, grave, mast, decisive, prune, certain_ends;
    int leaf_playouts, grave_visits, steered_plies;
    double rave_bias, mast_epsilon;
    int select;
    bool fill_board;
    bool prove_draws;
};

enum uct_select { SELECT_UCB1, SELECT_UCB1_TUNED, SELECT_UCB_V, SELECT_KL_UCB, SELECT_THOMPSON };

enum { UCT_MAX_DEPTH = 512, UCT_LOG_COUNT = 1024, UCT_MAX_LEAF_PLAYOUTS = 1024 };

_Static_assert(2 * UCT_MAX_LEAF_PLAYOUTS < 1 << SPROUT_POINT_BITS, "a sprout holds its points");

/* One move of a simulation's way down the tree. Plain UCT fills in only the family. */
struct uct_step {
    struct uct_node node;
    struct family *family; /* which holds the node */
    int player;            /* who chose it */
};

/* How RAVE and MAST file moves: in tables with `count` entries for each player. */
struct uct_keys {
    uint32_t count; /* a power of two */
    bool are_hashed;
};

/* What a node's visits give in plain UCT: the factor from its points to its mean, and its spread.
 */
struct visit_factors {
    float mean, spread;
};

static inline struct visit_factors visit_factors_of(int32_t visits)
{
    float inverse = 1 / (float)visits;
    return (struct visit_factors){0.5F * inverse, sqrtf(inverse)};
}

struct uct {
    const struct variant *variant;
    const struct uct_options *options;
    struct maxn *maxn; /* in a game with payoffs, it searches in place of all that follows */
    struct tree tree;
    bool plain; /* no option changes a simulation */
    void *state, *scratch;
    move_t *moves;
    struct move_visits *visits;
    /* By visits: their logarithm, c times its root, and more. Filled by the first search. */
    float logs[UCT_LOG_COUNT], explorations[UCT_LOG_COUNT];
    struct visit_factors factors[UCT_LOG_COUNT];

    /* The search in progress, or the last one. */
    const struct turn *turn;
    struct rng rng;
    uint32_t root; /* LINK_NONE if there is no tree to reuse */
    uint32_t root_proof;
    move_t drawing_move; /* the first that was proven to draw, if the root has_draw */
    int32_t root_visits;
    void *root_state;
    uint32_t salt; /* of the tree; picks the order in which each node tries its moves */
    int64_t nodes;
    int depth;
    struct uct_step path[UCT_MAX_DEPTH];

    /* For playouts whose moves matter. Set up by the first search. */
    struct uct_keys keys;
    struct played_move *played;
    bool is_light; /* uniform moves say little, so steered playouts keep to promising ones */
    struct mast_move *mast;    /* by uct_key; NULL without MAST */
    bool mast_is_stale;        /* it is from an earlier trial */
    struct rave *rave;         /* NULL without RAVE */
    struct family *lenders[2]; /* GRAVE: from whom each player's young nodes borrow */
};

static inline size_t uct_key(struct uct_keys keys, int player, move_t move)
{
    return (size_t)player * keys.count +
           (keys.are_hashed ? search_key(move, keys.count) : move & (keys.count - 1));
}

/* simulate.c */

/* Starts a tree whose root has every move of the turn. */
void uct_plant(struct uct *uct);

/* Runs at least one simulation and at most `limit`. Returns how many. */
int64_t uct_simulate(struct uct *uct, int64_t limit);

/* rollout.c */

/* Comes before each search. */
void uct_prepare_playouts(struct uct *uct, struct pool *pool);

/* Plays the leaf's playouts from `uct->state`, which may be finished, and lets RAVE and MAST learn
 * from them. Returns the points of player 0. */
uint32_t uct_roll_out(struct uct *uct);

/* Lets RAVE and MAST learn from the path, followed by `count` moves of `uct->played`. */
void uct_learn(struct uct *uct, const struct played_move *played, int count, int outcome);

/* rave.c */

void uct_rave_open(struct uct *uct, struct pool *pool);

/* As family_select, with each mean blended with all-moves-as-first. `visits` are the parent's. */
size_t uct_rave_select(struct uct *uct, struct family *family, int player, int32_t visits,
                       float exploration);

void uct_rave_learn(struct uct *uct, const struct played_move *played, int count, int outcome);

/* Plays a playout from `uct->state` by `fill_board`, and learns from it. False if there is none. */
bool uct_rave_fill(struct uct *uct, int *outcome);

/* select.c */

/* A child, as a rule of selection sees it. Rewards run from 0 to 1. */
struct uct_arm {
    double mean, mean_square, visits;
    double log_total; /* ln N of the parent's visits, times c * c / 2 */
};

double uct_bound(enum uct_select rule, struct uct_arm arm, struct rng *rng);

/* As family_select, by the agent's rule. The tree has squares. */
size_t uct_rule_select(struct uct *uct, struct family *family, float exploration);

/* Follows node_visit. */
void uct_note_square(const struct uct_step *step, float reward);

/* solver.c */

/* The path's last node has `outcome` by perfect play. Proves what follows for those above it. */
void uct_prove(struct uct *uct, int outcome);

/* Whether a player would sooner take a proven draw, which the search no longer visits. */
bool uct_prefers_draw(const struct family *family, struct uct_node node);

#endif
