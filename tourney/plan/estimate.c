#include "tourney/plan/estimate.h"

#include "base/clock.h"
#include "base/process.h"
#include "tourney/play/batch_runner.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLED = 24, TRIALS_SAMPLED = 200 };

/* Fewer matches are sampled once starting their engines has taken this many times the allowance. */
static const double allowances_for_starts = 4;

/* Of a worker that has opened nothing. */
static const double bytes_of_worker = 10e6;

/* Bytes in the file, as measured on experiments of the built-in games. */
static const double bytes_of_frame = 280e3;
static const double bytes_of_match = 700;
static const double bytes_of_measures = 2000;
static const double bytes_of_row = 1.0;
static const double bytes_of_moves_entry = 32;

struct sampler {
    const struct experiment *experiment;
    struct batch_runner *runner;
    double seconds; /* for one sample, after which it is cut short */
    double cut_at;
    double start_seconds; /* spent so far on getting agents ready */
    double bytes_before;  /* that this process held */
    struct cost *cost;
};

static bool pulse(void *context)
{
    return clock_now() < ((const struct sampler *)context)->cut_at;
}

/* Adds the cost of `count` trials like those from `first`. */
static bool sample(struct sampler *sampler, const struct match *match, struct trial_range trials,
                   struct error *error)
{
    double count = (double)(trials.limit - trials.first);
    if (count <= 0)
        return true;
    struct batch batch =
        batch_for(sampler->experiment, match, trials.first, (int64_t)fmin(count, TRIALS_SAMPLED));
    batch.redo = false;
    double start = clock_now();
    sampler->cut_at = start + sampler->seconds;
    struct budget budget = {.pulse = pulse, .context = sampler};
    struct batch_result result = batch_result_for(&batch);
    batch_runner_play(sampler->runner, &batch,
                      (struct shift){.budget = &budget, .deadline = start + sampler->seconds / 8},
                      &result);
    double played = (double)result.count;
    struct cost *cost = sampler->cost;
    cost->is_lower_bound |= played == 0;
    cost->cpu_seconds += count * (played ? result.cpu_seconds / played : sampler->seconds);
    if (batch.keep >= KEEP_MOVES && played > 0)
        cost->file_bytes += count * (bytes_of_moves_entry + (double)result.rows.size / played);
    if (result.failure) {
        char *name = match_describe(sampler->experiment, match);
        error_set(error, "%s fails in trial %lld: %s", name, (long long)batch.first + result.count,
                  result.failure);
        free(name);
    }
    bool works = !result.failure;
    batch_result_free(&result);
    return works;
}

/* A run starts a match's engines at least once, and that is no part of any trial. */
static void start_agents(struct sampler *sampler, const struct match *match)
{
    struct batch batch = batch_for(sampler->experiment, match, match->progress.outcomes.trials, 1);
    batch_runner_rest(sampler->runner);
    double began = clock_now();
    double cpu_began = clock_cpu();
    batch_runner_warm_up(sampler->runner, &batch);
    sampler->start_seconds += clock_now() - began;
    sampler->cost->cpu_seconds += clock_cpu() - cpu_began + process_times_of_descendants().running;
}

static void note_memory(struct sampler *sampler)
{
    double own = bytes_of_worker + fmax(0, process_resident_bytes() - sampler->bytes_before);
    sampler->cost->worker_bytes =
        fmax(sampler->cost->worker_bytes, own + process_times_of_descendants().resident_bytes);
}

static bool sample_match(struct sampler *sampler, const struct match *match, struct error *error)
{
    const struct experiment *experiment = sampler->experiment;
    int64_t measured = experiment->settings.measured;
    int64_t played = match->progress.outcomes.trials;
    int64_t border = measured < played          ? played
                     : measured < match->target ? measured
                                                : match->target;
    struct trial_range redo = match_redo_range(experiment, match);
    sampler->cost->matches_sampled++;
    if (played < match->target)
        start_agents(sampler, match);
    bool works = sample(sampler, match, (struct trial_range){played, border}, error) &&
                 sample(sampler, match, (struct trial_range){border, match->target}, error) &&
                 (!match->reproducible || sample(sampler, match, redo, error));
    note_memory(sampler);
    return works;
}

static double fixed_bytes(const struct experiment *experiment, const struct match *match)
{
    int64_t trials = match->active ? match->target : match->progress.outcomes.trials;
    return bytes_of_match + (experiment->settings.measured > 0 ? bytes_of_measures : 0) +
           (match_keep(experiment, match) == KEEP_SUMMARY ? 0 : bytes_of_row * (double)trials);
}

/* Each open match is as likely to be drawn as any other, and for any place. Returns how many are
 * open. */
static int draw_matches(const struct experiment *experiment, struct shard shard,
                        int rows[MOST_SAMPLED])
{
    struct rng rng = rng_seeded(0);
    int open = 0;
    for (int row = 0; row < experiment->match_count; row++) {
        if (!shard_holds(shard, experiment, row) ||
            match_status(experiment, &experiment->matches[row]) != MATCH_UNFINISHED)
            continue;
        int place = (int)rng_below(&rng, (uint32_t)open + 1);
        if (open < MOST_SAMPLED)
            rows[open] = rows[place];
        if (place < MOST_SAMPLED)
            rows[place] = row;
        open++;
    }
    return open;
}

bool experiment_estimate(const struct experiment *experiment, struct shard shard,
                         const struct registry *registry, double seconds, struct cost *cost,
                         struct error *error)
{
    *cost = (struct cost){0};
    int rows[MOST_SAMPLED] = {0};
    int open = draw_matches(experiment, shard, rows);
    int wanted = open < MOST_SAMPLED ? open : MOST_SAMPLED;
    struct sampler sampler = {experiment, batch_runner_open(registry, &experiment->settings),
                              seconds / fmax(1, wanted / 2.0),
                              .bytes_before = process_resident_bytes(), .cost = cost};
    bool works = true;
    while (works && cost->matches_sampled < wanted &&
           sampler.start_seconds < allowances_for_starts * seconds)
        works = sample_match(&sampler, &experiment->matches[rows[cost->matches_sampled]], error);
    batch_runner_close(sampler.runner);
    double weight = open / fmax(1, cost->matches_sampled);
    cost->cpu_seconds *= weight;
    cost->file_bytes = bytes_of_frame + weight * cost->file_bytes;
    for (int row = 0; row < experiment->match_count; row++)
        cost->file_bytes += fixed_bytes(experiment, &experiment->matches[row]);
    return works;
}
