/* Who beat whom: matches pooled by their two agents, with significance corrected for the number of
 * comparisons. */
#ifndef MARATHON_RESULTS_ANALYSIS_DUELS_H
#define MARATHON_RESULTS_ANALYSIS_DUELS_H

#include "tourney/model/summary.h"
#include "tourney/statistics/significance.h"

/* Some of an experiment's matches. */
struct selection {
    const struct experiment *experiment;
    const int *rows;
    int count;

    /* For every match of the experiment, so that no choice of matches makes one significant. NaN
     * unless it is active, has trials and sets different agents against each other. */
    const double *corrected_p;
};

static inline const struct match *selection_match(const struct selection *selection, int index)
{
    return &selection->experiment->matches[selection->rows[index]];
}

/* All the active matches. These calls keep what they return in `pool`. */
struct selection selection_of_active(const struct experiment *experiment, struct pool *pool);

/* Every match of its experiment. */
struct selection selection_of_all(const struct selection *selection, struct pool *pool);

/* Without the matches of people, for figures that need every entrant to have had every seat. */
struct selection selection_without_people(const struct selection *selection, struct pool *pool);

/* A selection for each variant that has matches in this one, in the order of the variants. */
struct selection *selection_by_variant(const struct selection *selection, struct pool *pool,
                                       int *count);

/* A rule that stops early gives the closest matches the most trials. A mean over matches then
 * counts each alike, since a mean over their trials would be mostly of those. */
static inline bool matches_count_alike(const struct experiment *experiment)
{
    return experiment->settings.stop.kind != STOP_NEVER;
}

/* Whether it has trials between different agents: two that win, draw or lose, or else any that go
 * by payoffs and rotate. */
bool match_is_contest(const struct match *match);
bool match_is_payoff_contest(const struct match *match);

/* How many variants have a contest of the first kind. */
int selection_contested_variants(const struct selection *selection);

/* All that two parties played against each other: agents, or the row and column of a table. */
struct duel {
    int parties[2];
    struct outcomes outcomes; /* the first party is side 0 */
    int match_count;
    double corrected_p;
};

struct duels {
    struct duel *items; /* in the order of their parties */
    size_t count;
};

/* A match's share in a duel. */
struct duel_part {
    int parties[2];
    int row;
    int entrant; /* that is the first party */
};

/* Sorts `parts`, and pools those with the same parties. */
struct duels duels_from_parts(const struct selection *selection, struct duel_part *parts,
                              size_t count, struct pool *pool);

/* A duel for each two agents that met, with the lower row first. */
struct duels duels_of_agents(const struct selection *selection, struct pool *pool);

/* 1 or -1 if that party is significantly ahead or behind, and otherwise 0. */
int duel_verdict(const struct duel *duel, int party);

/* The party with the better score; the first if they are level. */
int duel_leader(const struct duel *duel);

/* The trials that a party lost (-1), drew (0) or won (1). */
static inline int64_t duel_count(const struct duel *duel, int party, int result)
{
    return outcomes_count(&duel->outcomes, seating_result(result, party));
}

static inline int duel_rival(const struct duel *duel, int party)
{
    return duel->parties[seating_rival(party)];
}

#endif
