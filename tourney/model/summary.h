/* A match's figures, from its tallies. Those go by side; all here is turned to A and B. A figure
 * that the trials cannot give is NaN. */
#ifndef MARATHON_TOURNEY_MODEL_SUMMARY_H
#define MARATHON_TOURNEY_MODEL_SUMMARY_H

#include "tourney/model/repeats.h"
#include "tourney/statistics/score.h"

/* The same trials, with `side` as side 0. */
struct outcomes outcomes_seen_by(const struct outcomes *outcomes, int side);

/* The outcomes of a match of one or two seats, with an entrant as side 0. They are those that are
 * evidence: see repeats_left_out. */
static inline struct outcomes match_outcomes(const struct match *match, int entrant)
{
    struct outcomes outcomes = repeats_left_out(&match->progress);
    outcomes.is_unpaired = match->has_people && match->seats == 2;
    return outcomes_seen_by(&outcomes, match->order.side_of[entrant]);
}

static inline int64_t match_forfeits(const struct match *match, int entrant)
{
    return match->progress.outcomes.forfeits[match->order.side_of[entrant]];
}

/* Adds the trials of another match. */
void outcomes_pool(struct outcomes *total, const struct outcomes *more);

/* The trials that side 0 lost (-1), drew (0) or won (1). */
int64_t outcomes_count(const struct outcomes *outcomes, int result);

/* The complete pairs, by the half points of side 0 or of whoever moved first. */
struct sample outcomes_pairs(const struct outcomes *outcomes);
struct sample outcomes_first_pairs(const struct outcomes *outcomes);

/* The trials of a one-player match: unsolved, none, solved. */
struct sample outcomes_solved(const struct outcomes *outcomes);

/* The trials in which a side moved first. */
int64_t outcomes_begun_by(const struct outcomes *outcomes, int side);

/* Whether people played them, and the same side always moved first. */
bool outcomes_are_one_sided(const struct outcomes *outcomes);

/* Of a two-player match. Values come from all trials, and intervals from the complete pairs.
 * Of unpaired trials, the score is the mean of the two seats' scores. If they are one-sided, its
 * interval allows for any score in the other seat. */
struct estimate outcomes_score(const struct outcomes *outcomes);
struct estimate outcomes_first_score(const struct outcomes *outcomes);

/* For one player. It needs a trial. */
struct estimate outcomes_solved_share(const struct outcomes *outcomes);

/* A's score or, in a one-player match, the share that was solved. At a larger table a score is
 * the share of the opponents that it finished ahead of. NaN with stakes. */
struct estimate match_score(const struct match *match);

/* Several entrants are all one row of /agents. */
static inline bool match_is_self_play(const struct match *match)
{
    for (int entrant = 1; entrant < match->seats; entrant++)
        if (match->agents[entrant] != match->agents[0])
            return false;
    return match->seats > 1;
}

/* How likely equal agents are to give so uneven a result, under the experiment's stopping rule. */
double pairs_p_value(const struct sample *pairs, const struct stop_rule *rule);
double outcomes_p_value(const struct outcomes *outcomes, const struct stop_rule *rule);

/* The share of the fingerprinted trials that differ from all before them. */
double match_distinct_share(const struct match *match);

/* The key of an entrant's measure or, with SIDE_NONE, of one that is not per seat. */
uint64_t match_measure_key(const struct match *match, const char *measure, int entrant);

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
