/* A match's figures, from its tallies. Those go by side; all here is turned to A and B. A figure
 * that the trials cannot give is NaN. */
#ifndef MARATHON_TOURNEY_MODEL_SUMMARY_H
#define MARATHON_TOURNEY_MODEL_SUMMARY_H

#include "tourney/model/experiment.h"
#include "tourney/statistics/score.h"

/* The match's outcomes with A as side 0. */
struct outcomes match_outcomes(const struct match *match);

/* The same trials, seen from the other side. */
struct outcomes outcomes_reversed(const struct outcomes *outcomes);

/* Adds the trials of another match. */
void outcomes_pool(struct outcomes *total, const struct outcomes *more);

/* The trials that side 0 lost (-1), drew (0) or won (1). */
int64_t outcomes_count(const struct outcomes *outcomes, int result);

/* The complete pairs, by the half points of side 0 or of whoever moved first. */
struct sample outcomes_pairs(const struct outcomes *outcomes);
struct sample outcomes_first_pairs(const struct outcomes *outcomes);

/* The trials of a one-player match: unsolved, none, solved. */
struct sample outcomes_solved(const struct outcomes *outcomes);

/* Of a two-player match. Values come from all trials, and intervals from the complete pairs. */
struct estimate outcomes_score(const struct outcomes *outcomes);
struct estimate outcomes_first_score(const struct outcomes *outcomes);

/* For one player. It needs a trial. */
struct estimate outcomes_solved_share(const struct outcomes *outcomes);

/* A's score or, in a one-player match, the share that was solved. */
struct estimate match_score(const struct match *match);

/* Both agents are one row of /agents. */
static inline bool match_is_self_play(const struct match *match)
{
    return match->agents[0] == match->agents[1];
}

/* How likely equal agents are to give so uneven a result, under the experiment's stopping rule. */
double pairs_p_value(const struct sample *pairs, const struct stop_rule *rule);
double outcomes_p_value(const struct outcomes *outcomes, const struct stop_rule *rule);

/* The share of the fingerprinted trials that differ from all before them. */
double match_distinct_share(const struct match *match);

/* The key of a measure that is per seat, for A (0) or B (1). */
uint64_t match_seat_key(const struct match *match, const char *measure, int agent);

/* Adds to each entry the tally's sums for its key, in one pass. */
void tally_gather(const struct tally *tally, struct tally_entry *entries, int count);

/* Values that were all alike give no interval: others may just not have come up yet. */
struct estimate sums_estimate(struct sums sums);

/* What the trials of one or more matches were like. A zeroed one is empty. */
struct shape {
    struct sums length, solved_length;
    struct sums swings, measured_length, branching, swings_plus_length, branching_plus_length;
};

void shape_add(struct shape *shape, const struct match *match);

/* Game refinement: the root of the mean swings, or of the mean branching factor, over the mean
 * length. The intervals are by the delta method. */
struct estimate shape_gr_swing(const struct shape *shape);
struct estimate shape_gr_board(const struct shape *shape);

#endif
