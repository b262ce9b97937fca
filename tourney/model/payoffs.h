/* The figures of a match that goes by payoffs, from its whole rotations. All are means for a trial,
 * and each count is of rotations. */
#ifndef MARATHON_TOURNEY_MODEL_PAYOFFS_H
#define MARATHON_TOURNEY_MODEL_PAYOFFS_H

#include "tourney/model/experiment.h"
#include "tourney/statistics/sequence.h"
#include "tourney/statistics/student.h"

/* Of an entrant (HELD_BY_SIDE) or a seat: its payoff, its share of sole wins, or its score, which
 * is the share of its opponents that it finished ahead of, with half for a tie. */
struct bounded_mean match_mean(const struct match *match, enum quantity quantity,
                               enum holder holder, int index);

/* The payoffs of all the entrants, or all the seats. */
struct joint_payoffs {
    int seats;
    double count;
    double means[MAX_SEATS];
    double covariances[MAX_SEATS][MAX_SEATS]; /* they divide by the count */
    double noise;                             /* a variance that rounding alone could give */
    struct payoff_range range;
};

struct joint_payoffs match_joint_payoffs(const struct match *match, enum holder holder);

/* The first entrant that is this row of /agents, or -1. */
static inline int match_first_entrant_of(const struct match *match, int agent)
{
    for (int entrant = 0; entrant < match->seats; entrant++)
        if (match->agents[entrant] == agent)
            return entrant;
    return -1;
}

/* How much each entrant or seat counts in a sum of their payoffs. */
struct weights {
    double of[MAX_SEATS];
};

/* For the mean of the entrants that are this row of /agents. */
struct weights weights_of_agent(const struct match *match, int agent);

double joint_covariance(const struct joint_payoffs *joint, struct weights one,
                        struct weights other);
struct bounded_mean joint_sum(const struct joint_payoffs *joint, struct weights weights);

/* The best seat's payoff less the worst's. Its variance allows for those two having been picked. */
struct bounded_mean match_seat_gap(const struct match *match);
struct estimate seat_gap_estimate(const struct match *match);

/* Student's interval for a payoff with stakes. Shares, other payoffs and samples that were all
 * alike get one that allows for unseen results at the ends of their range. */
struct estimate mean_estimate(struct bounded_mean mean, bool of_stakes);

static inline struct estimate match_estimate(const struct match *match, enum quantity quantity,
                                             enum holder holder, int index)
{
    return mean_estimate(match_mean(match, quantity, holder, index),
                         match->has_stakes && quantity == QUANTITY_PAYOFF);
}

/* Under the experiment's stopping rule. */
double rule_p_value(const struct stop_rule *rule, struct difference difference);

/* That A's agent gets what the other agents get on average. Not for self-play. */
double match_payoff_p_value(const struct match *match, const struct stop_rule *rule);

/* Whether every entrant's payoff is known to within `precision`, and in self-play every seat's.
 * Results that have not been seen yet are allowed for. */
bool match_payoffs_are_precise(const struct match *match, double precision);

#endif
