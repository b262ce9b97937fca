#include "tourney/concepts/formulas.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

static bool has_opponent(const struct trace *trace)
{
    return trace->variant->players > 1;
}

static double per_move(const struct trace *trace, double total)
{
    return trace->length ? total / trace->length : 0;
}

static bool is_winner(const struct trace *trace, int seat)
{
    return trace->winners >> seat & 1;
}

static bool is_draw(const struct trace *trace)
{
    const struct variant *variant = trace->variant;
    return has_opponent(trace) ? trace->winners == (1U << variant->players) - 1
                               : trace->payoffs[0] == variant->payoff_range.even;
}

/* The highest value in a position among the trial's winners, or among its losers; -1 without any.
 */
static double highest_value(const struct trace *trace, int index, bool of_winners)
{
    double highest = -1;
    for (int seat = 0; seat < trace->variant->players; seat++) {
        double value = trace->positions[index].values[seat];
        highest = is_winner(trace, seat) == of_winners && value > highest ? value : highest;
    }
    return highest;
}

double formula_moves(const struct trace *trace)
{
    return trace->length;
}

double formula_turns(const struct trace *trace)
{
    int turns = 0;
    for (int i = 0; i < trace->length; i++)
        turns += trace->positions[i].player != trace->positions[i + 1].player;
    return turns;
}

double formula_turns_not_capped(const struct trace *trace)
{
    return trace->end == END_CAPPED ? NAN : formula_turns(trace);
}

double formula_seat_score(const struct trace *trace, int seat)
{
    int seats = trace->variant->players;
    return payoff_places(trace->payoffs, seats, seat) / (2.0 * (seats - 1));
}

double formula_advantage(const struct trace *trace)
{
    return has_opponent(trace) ? formula_seat_score(trace, 0) : NAN;
}

double formula_completion(const struct trace *trace)
{
    return has_opponent(trace) ? !is_draw(trace)
                               : trace->payoffs[0] > trace->variant->payoff_range.even;
}

double formula_drawishness(const struct trace *trace)
{
    if (!has_opponent(trace))
        return NAN;
    return is_draw(trace) && trace->end != END_CAPPED;
}

double formula_timeouts(const struct trace *trace)
{
    return trace->end == END_CAPPED;
}

double formula_plain_draw(const struct trace *trace)
{
    return is_draw(trace) && trace->ending.family == END_FAMILY_NONE;
}

double formula_decision_moves(const struct trace *trace)
{
    return per_move(trace, series_decisions(trace));
}

double formula_branching(const struct trace *trace)
{
    int64_t total = 0;
    for (int i = 0; i < trace->length; i++)
        total += trace->positions[i].branching;
    return per_move(trace, (double)total);
}

double formula_game_tree(const struct trace *trace)
{
    return trace->length ? trace->length * maths_log(formula_branching(trace)) / MATHS_LN10 : 0;
}

double formula_state_tree(const struct trace *trace)
{
    const struct variant *variant = trace->variant;
    if (!trace->sites)
        return NAN;
    double contents = (variant->piece_types + 1.0) * trace->largest_count;
    return trace->sites * maths_log(contents * (variant_hides(variant) ? 128 : 1)) / MATHS_LN10;
}

double formula_coverage(const struct trace *trace)
{
    return trace->sites ? (double)trace->covered / trace->sites : NAN;
}

double formula_coverage_full(const struct trace *trace)
{
    return trace->elements ? (double)trace->covered / trace->elements : NAN;
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* The share of the trace's `hashes` that repeat another. */
static double repeated_share(const struct trace *trace)
{
    qsort(trace->hashes, (size_t)trace->length + 1, sizeof *trace->hashes, compare_hashes);
    int repeats = 0;
    for (int i = 0; i < trace->length; i++)
        repeats += trace->hashes[i] == trace->hashes[i + 1];
    return repeats / (trace->length + 1.0);
}

double formula_positional_repetition(const struct trace *trace)
{
    for (int i = 0; i <= trace->length; i++)
        trace->hashes[i] = trace->positions[i].board_hash;
    return trace->sites ? repeated_share(trace) : NAN;
}

double formula_situational_repetition(const struct trace *trace)
{
    for (int i = 0; i <= trace->length; i++)
        trace->hashes[i] = trace->positions[i].state_hash;
    return repeated_share(trace);
}

double formula_start_board(const struct trace *trace)
{
    return trace->positions[0].pieces;
}

double formula_start_hand(const struct trace *trace)
{
    return trace->variant->start_hand;
}

double formula_start_all(const struct trace *trace)
{
    return formula_start_board(trace) + formula_start_hand(trace);
}

double formula_start_board_each(const struct trace *trace)
{
    return formula_start_board(trace) / trace->variant->players;
}

double formula_start_hand_each(const struct trace *trace)
{
    return formula_start_hand(trace) / trace->variant->players;
}

double formula_start_all_each(const struct trace *trace)
{
    return formula_start_all(trace) / trace->variant->players;
}

double formula_lead_change(const struct trace *trace)
{
    int changes = 0;
    unsigned last_leaders = 0;
    for (int i = 0; i < trace->length; i++) {
        unsigned leaders = leading_seats(trace->positions[i].values, trace->variant->players);
        changes += leaders != last_leaders;
        last_leaders = leaders;
    }
    return has_opponent(trace) ? per_move(trace, changes) : NAN;
}

static double value_variance(const struct trace *trace, int seat)
{
    double sum = 0;
    for (int i = 0; i < trace->length; i++)
        sum += trace->positions[i].values[seat];
    double mean = per_move(trace, sum);
    double squares = 0;
    for (int i = 0; i < trace->length; i++) {
        double gap = trace->positions[i].values[seat] - mean;
        squares += gap * gap;
    }
    return per_move(trace, squares);
}

double formula_stability(const struct trace *trace)
{
    double sum = 0;
    for (int seat = 0; seat < trace->variant->players; seat++)
        sum += value_variance(trace, seat);
    return has_opponent(trace) ? sum : NAN;
}

/* In a draw all count as winners, so there is no loser. */
double formula_decisiveness_threshold(const struct trace *trace)
{
    double highest = -1;
    for (int i = 0; i < trace->length; i++)
        highest = fmax(highest, highest_value(trace, i, false));
    return has_opponent(trace) ? highest : NAN;
}

double formula_decisiveness_moves(const struct trace *trace)
{
    double threshold = formula_decisiveness_threshold(trace);
    int undecided = 0;
    while (!is_draw(trace) && undecided < trace->length &&
           highest_value(trace, undecided, true) <= threshold)
        undecided++;
    return has_opponent(trace) ? per_move(trace, undecided) : NAN;
}

double formula_move_variance(const struct trace *trace)
{
    double sum = 0;
    for (int i = 0; i < trace->length; i++)
        sum += trace->positions[i].move_variance;
    return has_opponent(trace) && trace->referee.clarity ? per_move(trace, sum) : NAN;
}

double formula_narrowness(const struct trace *trace)
{
    double sum = 0;
    for (int i = 0; i < trace->length; i++)
        sum += trace->positions[i].narrowness;
    return has_opponent(trace) && trace->referee.clarity ? per_move(trace, sum) : NAN;
}

int series_occupied(const struct trace *trace)
{
    if (!trace->sites)
        return -1;
    for (int i = 0; i <= trace->length; i++)
        trace->samples[i] = (double)trace->positions[i].occupied / trace->sites;
    return trace->length + 1;
}

int series_pieces(const struct trace *trace)
{
    for (int i = 0; i <= trace->length; i++)
        trace->samples[i] = trace->positions[i].pieces;
    return trace->sites ? trace->length + 1 : -1;
}

int series_score_difference(const struct trace *trace)
{
    for (int i = 0; i <= trace->length; i++)
        trace->samples[i] = trace->positions[i].score_difference;
    return trace->variant->steps.score ? trace->length + 1 : 0;
}

int series_branching(const struct trace *trace)
{
    for (int i = 0; i < trace->length; i++)
        trace->samples[i] = trace->positions[i].branching;
    return trace->length;
}

int series_decisions(const struct trace *trace)
{
    int count = 0;
    for (int i = 0; i < trace->length; i++)
        if (trace->positions[i].branching > 1)
            trace->samples[count++] = trace->positions[i].branching;
    return count;
}

int series_distance(const struct trace *trace)
{
    int count = 0;
    for (int i = 0; i < trace->length; i++)
        if (trace->positions[i].distance > 0)
            trace->samples[count++] = trace->positions[i].distance;
    return count;
}

int series_evaluation_difference(const struct trace *trace)
{
    for (int i = 0; i <= trace->length; i++)
        trace->samples[i] = spread_of_seats(trace->positions[i].values, trace->variant->players);
    return has_opponent(trace) ? trace->length + 1 : -1;
}

int series_move_evaluation(const struct trace *trace)
{
    for (int i = 0; i < trace->length; i++)
        trace->samples[i] = trace->positions[i + 1].values[trace->positions[i].player];
    return has_opponent(trace) ? trace->length : -1;
}

int series_drama(const struct trace *trace)
{
    for (int i = 0; i < trace->length; i++) {
        double of_winners = 0;
        for (int seat = 0; seat < trace->variant->players; seat++)
            of_winners += is_winner(trace, seat) ? trace->positions[i].values[seat] : 0;
        trace->samples[i] = fmax(highest_value(trace, i, true), highest_value(trace, i, false)) -
                            of_winners / __builtin_popcount(trace->winners);
    }
    return has_opponent(trace) ? trace->length : -1;
}
