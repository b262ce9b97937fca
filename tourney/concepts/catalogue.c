#include "tourney/concepts/catalogue.h"

#include "tourney/concepts/table.h"
#include "tourney/model/playtest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int concept_count(void)
{
    return concept_table_size;
}

const struct measure *concept_at(int index)
{
    return index < concept_table_size ? &concept_table[index].measure : NULL;
}

const char *concept_category(int index)
{
    const struct concept_entry *entry = &concept_table[index];
    if (entry->tag)
        return "Play";
    if (entry->ending.family != END_FAMILY_NONE || entry->formula == formula_plain_draw)
        return "End";
    return strncmp(entry->measure.name, "NumStart", 8) == 0 ? "Start" : "Behaviour";
}

int concept_find(const char *name)
{
    for (int i = 0; i < concept_table_size; i++)
        if (strcasecmp(concept_table[i].measure.name, name) == 0)
            return i;
    return -1;
}

static uint64_t key_of(int index)
{
    return tally_key(concept_table[index].measure.name, SIDE_NONE);
}

static int source_of(int index)
{
    return concept_table[index].source ? concept_find(concept_table[index].source) : 0;
}

static int compare_concept_keys(const void *a, const void *b)
{
    const struct concept_key *first = a;
    const struct concept_key *second = b;
    return (first->key > second->key) - (first->key < second->key);
}

void concept_keys_init(struct concept_keys *keys)
{
    for (int i = 0; i < concept_table_size; i++) {
        keys->sorted[i] = (struct concept_key){key_of(i), i};
        keys->sources[i] = source_of(i);
    }
    qsort(keys->sorted, (size_t)concept_table_size, sizeof *keys->sorted, compare_concept_keys);
}

/* The samples that a summary is taken of. */
static struct sums gather(enum concept_summary summary, struct sums own, struct sums source)
{
    if (summary == SUMMARY_SPARSE_MEAN)
        own.count = source.count;
    bool borrowed =
        summary >= SUMMARY_DEVIATION || (summary == SUMMARY_MEAN_OR_SOURCE && own.count == 0);
    return borrowed ? source : own;
}

static double population_variance(struct sums samples)
{
    double count = (double)samples.count;
    return samples.count == 1 ? 0 : sums_variance(samples) * (count - 1) / count;
}

static double summarise(enum concept_summary summary, struct sums samples)
{
    switch (summary) {
    case SUMMARY_DEVIATION:
        return sqrt(population_variance(samples));
    case SUMMARY_BALANCE:
        return 1 - fabs(2 * sums_mean(samples) - 1);
    case SUMMARY_UNIFORMITY:
        return 1 - 4 * sums_variance(samples);
    default:
        return sums_mean(samples);
    }
}

/* A result is -1, 0 or 1, so its first two moments give the fourth. */
static double uniformity_error(struct sums scores)
{
    double count = (double)scores.count;
    double mean = 2 * sums_mean(scores) - 1;
    double variance = 4 * population_variance(scores);
    double squared = mean * mean;
    double fourth = (variance + squared) * (1 + 6 * squared) - squared * (4 + 3 * squared);
    double spread = fourth - variance * variance * (count - 3) / (count - 1);
    return spread > 0 ? sqrt(spread / count) : 0;
}

static double standard_error(enum concept_summary summary, struct sums samples)
{
    if (samples.count < 2)
        return NAN;
    double of_mean = sqrt(sums_variance(samples) / (double)samples.count);
    switch (summary) {
    case SUMMARY_DEVIATION:
        return of_mean / sqrt(2); /* as for normal samples */
    case SUMMARY_BALANCE:
        return 2 * of_mean;
    case SUMMARY_UNIFORMITY:
        return uniformity_error(samples);
    default:
        return of_mean;
    }
}

/* With more than two seats, the first seat's score does not give the others', so each has a tally.
 * The value is NaN without those. */
static struct concept_estimate over_seats(enum concept_summary summary,
                                          const struct tally *measured)
{
    double means[MAX_SEATS];
    double variances = 0;
    double error = 0;
    int seats = 0;
    for (struct sums scores;
         seats < MAX_SEATS &&
         (scores = tally_find(measured, tally_key(CONCEPT_SEAT_SCORE, seats))).count;) {
        means[seats++] = sums_mean(scores);
        variances += sums_variance(scores);
        error = fmax(error, sqrt(sums_variance(scores) / (double)scores.count));
    }
    if (seats == 0)
        return (struct concept_estimate){NAN, NAN};
    /* Each error is the most that it can be, to first order. */
    if (summary == SUMMARY_BALANCE)
        return (struct concept_estimate){1 - spread_of_seats(means, seats), 2 * error};
    return (struct concept_estimate){1 - 4 * variances / seats, 4 * error};
}

void concept_values(const struct concept_keys *keys, const struct tally *measured, double *values)
{
    if (measured->packed.size == 0) {
        for (int i = 0; i < concept_table_size; i++)
            values[i] = NAN;
        return;
    }
    struct sums sums[MAX_CONCEPTS] = {0};
    bool has_seats = false;
    const struct concept_key *next = keys->sorted;
    const struct concept_key *last = next + concept_table_size - 1;
    for (struct tally_walk walk = tally_walk(measured);
         tally_next(&walk) && walk.entry.key < playtest_topic_key(0);) {
        while (next < last && next->key < walk.entry.key)
            next++;
        if (next->key == walk.entry.key)
            sums[next->concept] = walk.entry.sums;
        has_seats |= tally_key_split(walk.entry.key).side != SIDE_NONE;
    }
    for (int i = 0; i < concept_table_size; i++) {
        enum concept_summary summary = concept_table[i].summary;
        values[i] = has_seats && summary >= SUMMARY_BALANCE
                        ? over_seats(summary, measured).value
                        : summarise(summary, gather(summary, sums[i], sums[keys->sources[i]]));
    }
}

struct concept_estimate concept_estimate(int index, const struct tally *measured)
{
    enum concept_summary summary = concept_table[index].summary;
    if (summary >= SUMMARY_BALANCE && tally_find(measured, tally_key(CONCEPT_SEAT_SCORE, 0)).count)
        return over_seats(summary, measured);
    struct sums samples = gather(summary, tally_find(measured, key_of(index)),
                                 tally_find(measured, key_of(source_of(index))));
    return (struct concept_estimate){summarise(summary, samples), standard_error(summary, samples)};
}

/* A family's entries stand together, so its series is taken once. */
struct latest_series {
    concept_series *series;
    bool applies;
    double aggregates[AGGREGATE_COUNT];
};

static double sample_series(const struct concept_entry *entry, const struct trace *trace,
                            struct latest_series *latest)
{
    if (latest->series != entry->series) {
        int count = entry->series(trace);
        latest->series = entry->series;
        latest->applies = count >= 0;
        if (latest->applies)
            series_aggregate(trace->samples, count, latest->aggregates);
    }
    return latest->applies ? latest->aggregates[entry->aggregate] : NAN;
}

static double sample(const struct concept_entry *entry, const struct trace *trace,
                     struct latest_series *latest)
{
    if (entry->formula)
        return entry->formula(trace);
    if (entry->series)
        return sample_series(entry, trace, latest);
    if (entry->tag)
        return trace->length ? trace->tag_shares[__builtin_ctz(entry->tag)] / trace->length : 0;
    if (entry->ending.family == END_FAMILY_NONE)
        return NAN;
    return trace->ending.family == entry->ending.family &&
           (entry->ending.result == ANY_RESULT || entry->ending.result == trace->ending.result);
}

void concepts_add_trial(const struct trace *trace, struct sums *sums)
{
    struct latest_series latest = {0};
    for (int i = 0; i < concept_table_size; i++) {
        double value = sample(&concept_table[i], trace, &latest);
        if (value != 0 || concept_table[i].summary != SUMMARY_SPARSE_MEAN)
            sums_add(&sums[i], value);
    }
}
