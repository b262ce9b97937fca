/* What each concept is for one trial. The catalogue gives them their names. */
#ifndef MARATHON_TOURNEY_CONCEPTS_FORMULAS_H
#define MARATHON_TOURNEY_CONCEPTS_FORMULAS_H

#include "tourney/concepts/trace.h"

/* NaN where the concept does not apply. A formula may use the trace's scratch. */
typedef double concept_formula(const struct trace *trace);

concept_formula formula_moves, formula_turns, formula_turns_not_capped;
concept_formula formula_advantage, formula_completion, formula_drawishness, formula_timeouts;
concept_formula formula_decision_moves, formula_game_tree, formula_state_tree;
concept_formula formula_coverage, formula_coverage_full;
concept_formula formula_positional_repetition, formula_situational_repetition;
concept_formula formula_start_board, formula_start_hand, formula_start_all;
concept_formula formula_start_board_each, formula_start_hand_each, formula_start_all_each;
concept_formula formula_lead_change, formula_stability;
concept_formula formula_decisiveness_threshold, formula_decisiveness_moves;
concept_formula formula_move_variance, formula_narrowness;
concept_formula formula_plain_draw;

/* Fills the trace's `samples` and returns their number, or -1 where the series does not apply. */
typedef int concept_series(const struct trace *trace);

concept_series series_occupied, series_pieces, series_score_difference;
concept_series series_branching, series_decisions, series_distance;
concept_series series_evaluation_difference, series_move_evaluation, series_drama;

/* The share of its opponents that a seat finished ahead of, with half for a tie. */
double formula_seat_score(const struct trace *trace, int seat);

/* The mean number of legal moves. */
double formula_branching(const struct trace *trace);

#endif
