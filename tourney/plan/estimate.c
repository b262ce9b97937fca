#include "tourney/plan/estimate.h"

#include "base/clock.h"
#include "tourney/play/batch_runner.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLED = 24, TRIALS_SAMPLED = 200 };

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
    struct cost *cost;
};

static bool pulse(void *context)
{
    return clock_now() < ((const struct sampler *)context)->cut_at;
}

/* Adds the cost of `count` trials like those from `first`. */
static bool sample(struct sampler *sampler, const struct match *match, struct trial_range trials,
                   double weight, struct error *error)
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
    cost->cpu_seconds += weight * count * (played ? result.cpu_seconds / played : sampler->seconds);
    if (batch.keep >= KEEP_MOVES && played > 0)
        cost->file_bytes +=
            weight * count * (bytes_of_moves_entry + (double)result.rows.size / played);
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

static bool sample_match(struct sampler *sampler, const struct match *match, double weight,
                         struct error *error)
{
    const struct experiment *experiment = sampler->experiment;
    int64_t measured = experiment->settings.measured;
    int64_t played = match->progress.outcomes.trials;
    int64_t border = measured < played          ? played
                     : measured < match->target ? measured
                                                : match->target;
    struct trial_range redo = match_redo_range(experiment, match);
    sampler->cost->matches_sampled++;
    return sample(sampler, match, (struct trial_range){played, border}, weight, error) &&
           sample(sampler, match, (struct trial_range){border, match->target}, weight, error) &&
           (!match->reproducible || sample(sampler, match, redo, weight, error));
}

static double fixed_bytes(const struct experiment *experiment, const struct match *match)
{
    int64_t trials = match->active ? match->target : match->progress.outcomes.trials;
    return bytes_of_match + (experiment->settings.measured > 0 ? bytes_of_measures : 0) +
           (match_keep(experiment, match) == KEEP_SUMMARY ? 0 : bytes_of_row * (double)trials);
}

bool experiment_estimate(const struct experiment *experiment, struct shard shard,
                         const struct registry *registry, double seconds, struct cost *cost,
                         struct error *error)
{
    *cost = (struct cost){.file_bytes = bytes_of_frame};
    int open = count_standing(experiment, shard).matches[MATCH_UNFINISHED];
    int wanted = open < MOST_SAMPLED ? open : MOST_SAMPLED;
    double weight = wanted ? (double)open / wanted : 0;
    struct sampler sampler = {experiment, batch_runner_open(registry, &experiment->settings),
                              seconds / fmax(1, wanted / 2.0), 0, cost};
    struct rng rng = rng_seeded(0);
    bool works = true;
    for (int row = 0; works && row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        cost->file_bytes += fixed_bytes(experiment, match);
        if (!shard_holds(shard, experiment, row) ||
            match_status(experiment, match) != MATCH_UNFINISHED)
            continue;
        /* Each open match is as likely to be drawn as any other. */
        if ((int)rng_below(&rng, (uint32_t)open--) < wanted - cost->matches_sampled)
            works = sample_match(&sampler, match, weight, error);
    }
    batch_runner_close(sampler.runner);
    return works;
}
