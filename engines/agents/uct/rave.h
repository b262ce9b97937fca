/* RAVE (Gelly and Silver, 2011): a move is credited with every playout in which its player made it
 * later. GRAVE (Cazenave, 2015): a node with few visits borrows those statistics from the nearest
 * well-visited ancestor where the same player moves. */
#ifndef MARATHON_ENGINES_AGENTS_UCT_RAVE_H
#define MARATHON_ENGINES_AGENTS_UCT_RAVE_H

#include "engines/agents/uct/uct.h"

/* So many keys are the bits of one vector. */
enum { RAVE_FEW_KEYS = 256 };

/* One child of a lender, filed by move: its wins, its playouts, and the stamp of the loan. */
typedef int4 rave_loan;

struct rave {
    /* By uct_key. A move has been played in this simulation if its mark is `mark`. */
    uint8_t *marks, mark;
    struct filling filling;

    /* GRAVE. */
    rave_loan *loans;      /* by uct_key */
    struct amaf *borrowed; /* for the children of one node */
    uint32_t stamp;        /* of the latest loan */
    uint32_t stamps[2];    /* of each player's lender, or 0 if it has lent nothing yet */

    size_t (*best)(const struct family *, const struct amaf *, float bias, float exploration);
    void (*credit_path)(struct uct *, int outcome); /* by the marks */
    void (*credit_filling)(struct uct *, const struct filling *);
};

/* A child's value, for vectors of any width. With n visits and m playouts, the latter weigh
 * m / (n + m + bias n m). */
#define RAVE_BLEND(visits, mean, wins, playouts, bias)          \
    (((visits) * (1 + (bias) * (playouts)) * (mean) + (wins)) / \
     ((visits) * (1 + (bias) * (playouts)) + (playouts)))

/* What a player gains from a playout. */
static inline float rave_wins(int player, int outcome)
{
    return 0.5F * (float)(1 + search_sign(player) * outcome);
}

/* Replaces `best` and, where it can, the two that credit. */
void rave_tune_avx2(struct uct *uct);

#endif
