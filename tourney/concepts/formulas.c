#include "tourney/concepts/formulas.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

static bool has_opponent(const struct trace *trace)
{
    return trace->variant->players == 2;
}

static double per_move(const struct trace *trace, double total)
{
    return trace->length ? total / trace->length : 0;
}

static double value_for(const struct position *position, int player)
{
    return player == 0 ? position->value : -position->value;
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

double formula_advantage(const struct trace *trace)
{
    return has_opponent(trace) ? (trace->outcome + 1) / 2.0 : NAN;
}

double formula_completion(const struct trace *trace)
{
    return has_opponent(trace) ? trace->outcome != 0 : trace->outcome > 0;
}

double formula_drawishness(const struct trace *trace)
{
    if (!has_opponent(trace))
        return NAN;
    return trace->outcome == 0 && trace->end != END_CAPPED;
}

double formula_timeouts(const struct trace *trace)
{
    return trace->end == END_CAPPED;
}

double formula_plain_draw(const struct trace *trace)
{
    return trace->outcome == 0 && trace->ending.family == END_FAMILY_NONE;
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
    return trace->sites * maths_log(contents * (variant->steps.view ? 128 : 1)) / MATHS_LN10;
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
    int last_sign = 0;
    for (int i = 0; i < trace->length; i++) {
        int sign = (trace->positions[i].value > 0) - (trace->positions[i].value < 0);
        changes += i == 0 || sign != last_sign;
        last_sign = sign;
    }
    return has_opponent(trace) ? per_move(trace, changes) : NAN;
}

double formula_stability(const struct trace *trace)
{
    double sum = 0;
    for (int i = 0; i < trace->length; i++)
        sum += trace->positions[i].value;
    double mean = per_move(trace, sum);
    double squares = 0;
    for (int i = 0; i < trace->length; i++)
        squares += (trace->positions[i].value - mean) * (trace->positions[i].value - mean);
    return has_opponent(trace) ? 2 * per_move(trace, squares) : NAN;
}

/* In a draw both players count as winners, so there is no loser. */
double formula_decisiveness_threshold(const struct trace *trace)
{
    double highest = -1;
    for (int i = 0; i < trace->length && trace->outcome != 0; i++) {
        double value = value_for(&trace->positions[i], trace->outcome > 0);
        highest = value > highest ? value : highest;
    }
    return has_opponent(trace) ? highest : NAN;
}

double formula_decisiveness_moves(const struct trace *trace)
{
    double threshold = formula_decisiveness_threshold(trace);
    int undecided = 0;
    while (trace->outcome != 0 && undecided < trace->length &&
           value_for(&trace->positions[undecided], trace->outcome < 0) <= threshold)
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
        trace->samples[i] = 2 * fabs(trace->positions[i].value);
    return has_opponent(trace) ? trace->length + 1 : -1;
}

int series_move_evaluation(const struct trace *trace)
{
    for (int i = 0; i < trace->length; i++)
        trace->samples[i] = value_for(&trace->positions[i + 1], trace->positions[i].player);
    return has_opponent(trace) ? trace->length : -1;
}

int series_drama(const struct trace *trace)
{
    for (int i = 0; i < trace->length; i++) {
        double value = trace->positions[i].value;
        trace->samples[i] = fabs(value) - trace->outcome * value;
    }
    return has_opponent(trace) ? trace->length : -1;
}
