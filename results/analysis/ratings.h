/* Joint ratings of the agents in some matches. Self-play, one-player matches and two seats with
 * stakes rate nobody. Larger tables do only if no match of two seats is among them. */
#ifndef MARATHON_RESULTS_ANALYSIS_RATINGS_H
#define MARATHON_RESULTS_ANALYSIS_RATINGS_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"
#include "tourney/statistics/graph.h"
#include "tourney/statistics/strengths.h"

/* Agents that are linked by matches. Ratings compare only within a group. */
struct rating_group {
    struct strengths fit;
    struct estimate advantage; /* of moving first, in Elo; NaN over several variants */
    int *members;              /* positions among the ratings */
    int duel_count;
    double widening;  /* of rankings: the most that the lots widened an interval, as a factor */
    bool has_prior;   /* some pairings got an imaginary draw */
    bool swaps_seats; /* in some pairing; otherwise the first move cannot be told from strength */
};

struct rating {
    int agent;
    int group, member;            /* it is that member of that group */
    struct estimate elo;          /* from the anchor, or about the mean of its group */
    int64_t trials, wins, losses; /* of rankings: the pairs in them that were not tied */
    int64_t ranked_trials;        /* and the trials that those came from */
    int64_t one_sided[2]; /* of `trials`, by its seat: where people played and never swapped */
    bool by_prior;        /* only the imaginary draws tie it to the bulk of its group */
    int cycle; /* shared by agents that significantly beat each other in a circle, or -1 */
    double nash_weight;
    double nash_average; /* in Elo; both are NaN unless all of its group met each other */
};

struct ratings {
    struct rating *items; /* in the order of their agents */
    int count;
    struct rating_group *groups;
    int group_count;
    bool of_rankings, has_stakes; /* from tables of more than two seats; with stakes at some */
    bool wants_anchor;            /* the config has one, though these matches may lack it */
    struct duels duels;           /* their parties are positions in `items` */
    struct graph victories;       /* from each significant winner to the loser */
};

/* Each variant gets a first-move advantage of its own. All lives in `pool`. */
struct ratings ratings_fit(const struct selection *selection, struct pool *pool);

/* NULL for an agent without a rating. */
const struct rating *ratings_find(const struct ratings *ratings, int agent);

/* What a reader must know about a rating, or "". */
const char *rating_note(const struct ratings *ratings, const struct rating *rating,
                        struct pool *pool);

/* A fitted value with its variance, both in logits. */
struct estimate estimate_in_elo(double logits, double variance);

/* Parts of ratings_fit, for tables of more than two seats. The duels have no pairs, and so no
 * tests. Finishing counts the trials, and sets the intervals. */
struct duels duels_of_rankings(const struct selection *selection, struct pool *pool);
void ratings_finish_rankings(struct ratings *ratings, const struct selection *selection);

/* Sets the Nash columns of every rating. Part of ratings_fit. */
void ratings_add_nash(struct ratings *ratings);

/* What a rating on one variant becomes if draws are more than half points. */
struct draw_rating {
    struct estimate elo, advantage; /* the same values, with sandwich intervals */
    double bayeselo, draw_width;    /* by Rao and Kupper's model, in Elo */
};

/* One for each of the ratings, which must be of one variant. It lives in `pool`. */
const struct draw_rating *ratings_with_draws(const struct ratings *ratings, struct pool *pool);

/* The columns of /ratings, from a fit for each variant, and of /ratings_overall. */
struct table ratings_table(const struct selection *selection);
struct table ratings_overall_table(const struct ratings *ratings);

/* /ratings without the advantage, and without the fits that allow for draws, which cost the most.
 */
struct table ratings_brief_table(const struct selection *selection);

#endif
