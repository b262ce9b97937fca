/* The ways in which a gauge reads a match's tallies. */
#ifndef MARATHON_TOURNEY_DESIGN_READINGS_H
#define MARATHON_TOURNEY_DESIGN_READINGS_H

#include "tourney/design/gauge.h"

typedef struct moments reading(const struct gauge *gauge, const struct match *match);

reading read_score_a, read_score_first, read_normalized_elo, read_capped;

/* The share of the trials with result `index` for A. */
reading read_result;

/* Of `measure`: its mean for agent `index`, and its variance from its histogram. */
reading read_mean, read_variance;

/* The squares of the two figures of game refinement. */
reading read_gr_swing, read_gr_board;

/* The score of the greater budget, in a match that shows depth. */
reading read_depth;

reading read_concept;

/* Of a match that goes by payoffs. A seat is `index`. */
reading read_payoff_a, read_seat_payoff, read_win_share_a, read_win_share_first, read_seat_gap;

#endif
