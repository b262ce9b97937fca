/* Looks for the highest point of a noisy function, from 0 to 1 in each dimension. Each round
 * spreads candidates over a window, fits a quadratic to all that was ever seen in and near it, and
 * moves the window to the top of that. It knows nothing of games, and gives the same bits
 * everywhere. */
#ifndef MARATHON_TOURNEY_TUNING_SEARCH_H
#define MARATHON_TOURNEY_TUNING_SEARCH_H

#include "base/rng.h"
#include "tourney/statistics/surface.h"

struct search {
    int dimensions;
    int planned;         /* observations in all the rounds */
    bool sees_shares;    /* the caller sets it if all values are from 0 to 1, like scores */
    struct point best;   /* the answer so far */
    struct point radius; /* of the window */
    struct observation *seen;
    int seen_count;
};

struct search search_open(int dimensions, struct point start, int planned);
void search_close(struct search *search);

/* The window's lowest corner (-1), its highest (1) or its middle (0). It lies within 0 to 1. */
struct point search_corner(const struct search *search, int side);

/* Gives the window at least this radius in one dimension, for the next round. */
void search_widen(struct search *search, int dimension, double radius);

/* An even `count` of candidates, of which each two mirror each other in the window. */
void search_propose(const struct search *search, struct rng *rng, struct point *candidates,
                    int count);

/* All values must be about equally noisy. The point may be a proposed one after rounding. */
void search_observe(struct search *search, struct point point, double value);

/* Ends a round. */
void search_move(struct search *search);

#endif
