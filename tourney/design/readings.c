#include "tourney/design/readings.h"

#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/table.h"
#include "tourney/model/budgets.h"
#include "tourney/model/payoffs.h"
#include "tourney/model/summary.h"

#include <math.h>

/* The trials of a rotation share their opening and their luck, and may be one game twice. Where the
 * tallies do not say how alike they were, a rotation counts as one trial. */
static struct moments of_trials(const struct match *match, int64_t trials, double mean,
                                double variance)
{
    return (struct moments){(double)trials / match->seats, mean, trials == 1 ? 0 : variance};
}

static const struct tally *tally_of(const struct gauge *gauge, const struct match *match)
{
    return gauge->is_measured ? &match->progress.measured : &match->progress.played;
}

struct moments read_score_a(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    if (match->seats > 2)
        return match_mean(match, QUANTITY_PLACES, HELD_BY_SIDE, 0).moments;
    struct outcomes outcomes = match_outcomes(match, 0);
    struct sample sample =
        match->seats == 2 ? outcomes_pairs(&outcomes) : outcomes_solved(&outcomes);
    return sample_moments(&sample);
}

struct moments read_score_first(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    if (match->seats > 2)
        return match_mean(match, QUANTITY_PLACES, HELD_BY_SEAT, 0).moments;
    struct outcomes outcomes = match_outcomes(match, 0);
    struct sample pairs = outcomes_first_pairs(&outcomes);
    return sample_moments(&pairs);
}

static double squared_error(struct estimate estimate)
{
    double error = (estimate.high - estimate.value) / Z_95;
    return error * error;
}

struct moments read_normalized_elo(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    struct outcomes outcomes = match_outcomes(match, 0);
    struct sample pairs = outcomes_pairs(&outcomes);
    struct estimate elo = sample_normalized_elo(&pairs);
    double count = sample_moments(&pairs).count;
    return (struct moments){count, elo.value, count * squared_error(elo)};
}

static struct moments of_share(const struct match *match, int64_t events)
{
    int64_t trials = match->progress.outcomes.trials;
    double share = (double)events / (double)trials;
    return of_trials(match, trials, share, share * (1 - share));
}

struct moments read_capped(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    return of_share(match, match->progress.outcomes.capped);
}

struct moments read_result(const struct gauge *gauge, const struct match *match)
{
    struct outcomes outcomes = match_outcomes(match, 0);
    if (match->seats > 2 && gauge->index == 1)
        return read_win_share_a(gauge, match);
    if (match->seats != 2)
        return of_share(match, outcomes_count(&outcomes, gauge->index));
    struct sample pairs = {.cells = 3};
    for (int even = 0; even < 3; even++)
        for (int odd = 0; odd < 3; odd++)
            pairs.counts[(even == gauge->index + 1) + (odd == gauge->index + 1)] +=
                outcomes.pairs[even][odd];
    return sample_moments(&pairs);
}

struct moments read_mean(const struct gauge *gauge, const struct match *match)
{
    uint64_t key = match_measure_key(match, gauge->measure, gauge->index);
    struct sums sums = tally_find(tally_of(gauge, match), key);
    return of_trials(match, sums.count, sums_mean(sums), sums_variance(sums));
}

struct moments read_variance(const struct gauge *gauge, const struct match *match)
{
    const struct tally *tally = tally_of(gauge, match);
    uint64_t key = tally_key(gauge->measure, SIDE_NONE);
    struct sums sums = tally_find(tally, key);
    double mean = sums_mean(sums);
    double variance = sums_variance(sums);
    double spread = 0;
    for (struct tally_walk walk = tally_walk(tally); tally_next(&walk);) {
        struct tally_key_parts parts = tally_key_split(walk.entry.key);
        double gap = (parts.bin - mean) * (parts.bin - mean) - variance;
        if (parts.name == key && parts.bin >= 0)
            spread += (double)walk.entry.sums.count * gap * gap;
    }
    return of_trials(match, sums.count, variance, spread / (double)sums.count);
}

/* The square is in proportion to a mean of counts, and so behaves where swings are rare. */
static struct moments of_refinement(const struct match *match,
                                    struct estimate (*refinement)(const struct shape *))
{
    struct shape shape = {0};
    shape_add(&shape, match);
    struct estimate root = refinement(&shape);
    double square = root.value * root.value;
    int64_t trials = shape.measured_length.count;
    return of_trials(match, trials, square, 4 * square * squared_error(root) * (double)trials);
}

struct moments read_gr_swing(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    return of_refinement(match, shape_gr_swing);
}

struct moments read_gr_board(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    return of_refinement(match, shape_gr_board);
}

struct moments read_depth(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    return match_shows_depth(match) ? match_score_over_rival(match, match_budget_gap(match).more)
                                    : (struct moments){0, NAN, NAN};
}

struct moments read_concept(const struct gauge *gauge, const struct match *match)
{
    const struct tally *measured = &match->progress.measured;
    const struct concept_entry *entry = &concept_table[gauge->index];
    struct concept_estimate estimate = concept_estimate(gauge->index, measured);
    int64_t trials = tally_find(measured, tally_key(entry->measure.name, SIDE_NONE)).count;
    if (trials == 0 || entry->summary == SUMMARY_SPARSE_MEAN)
        trials = match->progress.measured_trials;
    double square = estimate.value * estimate.value;
    double variance = estimate.standard_error * estimate.standard_error * (double)trials;
    return gauge->scale == SCALE_ROOT ? of_trials(match, trials, square, 4 * square * variance)
                                      : of_trials(match, trials, estimate.value, variance);
}

struct moments read_payoff_a(const struct gauge *gauge, const struct match *match)
{
    return match_mean(match, QUANTITY_PAYOFF, HELD_BY_SIDE, gauge->index).moments;
}

struct moments read_seat_payoff(const struct gauge *gauge, const struct match *match)
{
    return match_mean(match, QUANTITY_PAYOFF, HELD_BY_SEAT, gauge->index).moments;
}

struct moments read_win_share_a(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    return match_mean(match, QUANTITY_WINS, HELD_BY_SIDE, 0).moments;
}

struct moments read_win_share_first(const struct gauge *gauge, const struct match *match)
{
    return match_mean(match, QUANTITY_WINS, HELD_BY_SEAT, gauge->index).moments;
}

struct moments read_seat_gap(const struct gauge *gauge, const struct match *match)
{
    (void)gauge;
    return match_seat_gap(match).moments;
}
