#include "tourney/model/summary.h"

#include "tourney/model/measures.h"
#include "tourney/model/payoffs.h"
#include "tourney/statistics/estimates.h"
#include "tourney/statistics/significance.h"

#include <math.h>

struct outcomes outcomes_seen_by(const struct outcomes *outcomes, int side)
{
    if (side == 0)
        return *outcomes;
    struct outcomes reversed = {.trials = outcomes->trials,
                                .capped = outcomes->capped,
                                .forfeits = {outcomes->forfeits[1], outcomes->forfeits[0]},
                                .is_unpaired = outcomes->is_unpaired};
    for (int result = 0; result < 3; result++) {
        for (int first = 0; first < 2; first++)
            reversed.results[1 - first][2 - result] = outcomes->results[first][result];
        /* A pair's first index stays the trial in which side 0 moved first. */
        for (int odd = 0; odd < 3; odd++)
            reversed.pairs[2 - odd][2 - result] = outcomes->pairs[result][odd];
    }
    return reversed;
}

void outcomes_pool(struct outcomes *total, const struct outcomes *more)
{
    outcomes_merge(total, more, 0, 2);
}

int64_t outcomes_count(const struct outcomes *outcomes, int result)
{
    return outcomes->results[0][result + 1] + outcomes->results[1][result + 1];
}

static struct sample count_pairs(const struct outcomes *outcomes, bool for_first)
{
    struct sample sample = {.cells = MAX_CELLS};
    for (int even = 0; even < 3; even++)
        for (int odd = 0; odd < 3; odd++)
            sample.counts[even + (for_first ? 2 - odd : odd)] += outcomes->pairs[even][odd];
    return sample;
}

struct sample outcomes_pairs(const struct outcomes *outcomes)
{
    return count_pairs(outcomes, false);
}

struct sample outcomes_first_pairs(const struct outcomes *outcomes)
{
    return count_pairs(outcomes, true);
}

struct sample outcomes_solved(const struct outcomes *outcomes)
{
    int64_t solved = outcomes_count(outcomes, 1);
    return (struct sample){3, {outcomes->trials - solved, 0, solved}};
}

static struct estimate estimate_score(const struct outcomes *outcomes, bool for_first)
{
    struct sample trials = {.cells = 3};
    for (int result = 0; result < 3; result++)
        trials.counts[result] =
            outcomes->results[0][result] + outcomes->results[1][for_first ? 2 - result : result];
    struct sample pairs = count_pairs(outcomes, for_first);
    struct estimate score = sample_score(&pairs);
    if (isnan(score.value))
        return sample_score(&trials);
    score.value = sample_moments(&trials).mean;
    /* A trial that still lacks its partner must not put the score outside its interval. */
    score.low = score.value < score.low ? score.value : score.low;
    score.high = score.value > score.high ? score.value : score.high;
    return score;
}

int64_t outcomes_begun_by(const struct outcomes *outcomes, int side)
{
    return outcomes->results[side][0] + outcomes->results[side][1] + outcomes->results[side][2];
}

bool outcomes_are_one_sided(const struct outcomes *outcomes)
{
    return outcomes->is_unpaired &&
           !(outcomes_begun_by(outcomes, 0) && outcomes_begun_by(outcomes, 1));
}

/* Side 0's, in the trials that `first` began. */
static struct estimate score_in_seat(const struct outcomes *outcomes, int first)
{
    const int64_t *results = outcomes->results[first];
    return wilson_estimate((double)results[2] + (double)results[1] / 2,
                           (double)outcomes_begun_by(outcomes, first));
}

struct estimate outcomes_score(const struct outcomes *outcomes)
{
    if (!outcomes->is_unpaired || outcomes->trials == 0)
        return estimate_score(outcomes, false);
    if (outcomes_are_one_sided(outcomes)) {
        struct estimate seen = score_in_seat(outcomes, outcomes_begun_by(outcomes, 1) > 0);
        return (struct estimate){seen.value, seen.low / 2, (seen.high + 1) / 2};
    }
    struct estimate_sum seats = {0};
    for (int first = 0; first < 2; first++)
        estimate_sum_add(&seats, score_in_seat(outcomes, first));
    return estimate_sum_mean(seats);
}

struct estimate outcomes_first_score(const struct outcomes *outcomes)
{
    return estimate_score(outcomes, true);
}

struct estimate outcomes_solved_share(const struct outcomes *outcomes)
{
    return wilson_estimate((double)outcomes_count(outcomes, 1), (double)outcomes->trials);
}

struct estimate match_score(const struct match *match)
{
    if (match->has_stakes)
        return (struct estimate){NAN, NAN, NAN};
    if (match->seats > 2)
        return match_estimate(match, QUANTITY_PLACES, HELD_BY_SIDE, 0);
    struct outcomes outcomes = match_outcomes(match, 0);
    if (outcomes.is_unpaired && outcomes.trials > 0)
        return score_in_seat(&outcomes, 0);
    if (match->seats == 2 || outcomes.trials == 0)
        return outcomes_score(&outcomes);
    return outcomes_solved_share(&outcomes);
}

double pairs_p_value(const struct sample *pairs, const struct stop_rule *rule)
{
    /* The SPRT stops because of who is ahead, and so may a design's bands. */
    bool is_sequential = rule->kind == STOP_SPRT || rule->kind == STOP_DESIGN;
    return is_sequential ? significance_sequential(pairs->counts)
                         : significance_fixed(pairs->counts);
}

/* Equal players score a half over the two seats, whatever the first move is worth. The test takes
 * the largest variance that a trial can have, and a continuity correction. */
static double unpaired_p_value(const struct outcomes *outcomes)
{
    if (outcomes_are_one_sided(outcomes))
        return NAN;
    double first = (double)outcomes_begun_by(outcomes, 0);
    double second = (double)outcomes_begun_by(outcomes, 1);
    double lead = fabs(outcomes_score(outcomes).value - 0.5) - 0.25 / fmin(first, second);
    return fmin(2 * normal_cdf(-4 * lead / sqrt(1 / first + 1 / second)), 1);
}

double outcomes_p_value(const struct outcomes *outcomes, const struct stop_rule *rule)
{
    if (outcomes->is_unpaired)
        return unpaired_p_value(outcomes);
    struct sample pairs = outcomes_pairs(outcomes);
    return pairs_p_value(&pairs, rule);
}

double match_distinct_share(const struct match *match)
{
    uint64_t key = tally_key(MEASURE_FINGERPRINT, SIDE_NONE);
    uint64_t last_key = tally_bin_key(key, TALLY_LAST_BIN);
    int64_t distinct = 0;
    int64_t trials = 0;
    struct tally_walk walk = tally_walk(&match->progress.played);
    while (tally_next(&walk) && walk.entry.key <= last_key) {
        if (walk.entry.key > key) {
            distinct++;
            trials += walk.entry.sums.count;
        }
    }
    return trials ? (double)distinct / (double)trials : NAN;
}

uint64_t match_measure_key(const struct match *match, const char *measure, int entrant)
{
    return tally_key(measure, entrant == SIDE_NONE ? SIDE_NONE : match->order.side_of[entrant]);
}

void tally_gather(const struct tally *tally, struct tally_entry *entries, int count)
{
    for (struct tally_walk walk = tally_walk(tally); tally_next(&walk);) {
        if (tally_key_split(walk.entry.key).bin >= 0)
            continue;
        for (struct tally_entry *entry = entries; entry < entries + count; entry++) {
            if (entry->key == walk.entry.key)
                sums_merge(&entry->sums, walk.entry.sums);
        }
    }
}

struct estimate sums_estimate(struct sums sums)
{
    double variance = sums_variance(sums);
    return estimate_from_error(sums_mean(sums),
                               variance > 0 ? sqrt(variance / (double)sums.count) : NAN);
}

void shape_add(struct shape *shape, const struct match *match)
{
    enum { PLAYED = 2, ALL = 7 };
    const struct {
        const char *name;
        struct sums *sums;
    } parts[ALL] = {
        {MEASURE_LENGTH, &shape->length},
        {MEASURE_SOLVED_LENGTH, &shape->solved_length},
        {MEASURE_SWINGS, &shape->swings},
        {MEASURE_MEASURED_LENGTH, &shape->measured_length},
        {MEASURE_BRANCHING, &shape->branching},
        {MEASURE_SWINGS_PLUS_LENGTH, &shape->swings_plus_length},
        {MEASURE_BRANCHING_PLUS_LENGTH, &shape->branching_plus_length},
    };
    struct tally_entry entries[ALL];
    for (int i = 0; i < ALL; i++)
        entries[i] = (struct tally_entry){tally_key(parts[i].name, SIDE_NONE), *parts[i].sums};
    tally_gather(&match->progress.played, entries, PLAYED);
    tally_gather(&match->progress.measured, entries + PLAYED, ALL - PLAYED);
    for (int i = 0; i < ALL; i++)
        *parts[i].sums = entries[i].sums;
}

/* `both` holds the sum of the other two in each trial, which gives their covariance. */
static struct estimate refinement(struct sums events, struct sums length, struct sums both)
{
    double mean = sums_mean(events);
    double mean_length = sums_mean(length);
    if (!(mean >= 0 && mean_length > 0))
        return (struct estimate){NAN, NAN, NAN};
    double value = sqrt(mean) / mean_length;
    if (mean == 0)
        return (struct estimate){0, 0, sqrt(Z_95 * Z_95 / (double)events.count) / mean_length};
    double covariance = (sums_variance(both) - sums_variance(events) - sums_variance(length)) / 2;
    double relative = sums_variance(events) / (4 * mean * mean) +
                      sums_variance(length) / (mean_length * mean_length) -
                      covariance / (mean * mean_length);
    struct estimate estimate = estimate_from_error(
        value, relative < 0 ? 0 : value * sqrt(relative / (double)events.count));
    estimate.low = estimate.low < 0 ? 0 : estimate.low;
    return estimate;
}

struct estimate shape_gr_swing(const struct shape *shape)
{
    return refinement(shape->swings, shape->measured_length, shape->swings_plus_length);
}

struct estimate shape_gr_board(const struct shape *shape)
{
    return refinement(shape->branching, shape->measured_length, shape->branching_plus_length);
}
