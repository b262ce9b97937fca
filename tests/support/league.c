#include "tests/support/league.h"

#include "tourney/count/stop.h"

#include <math.h>

static struct listing make_listing(struct pool *pool, const char *name, int row, const char *key,
                                   double number)
{
    struct param_value *value = pool_alloc(pool, 1, sizeof *value);
    struct recipe *recipe = pool_alloc(pool, 1, sizeof *recipe);
    const char *label = pool_format(pool, "%s%d", name, row);
    *value = (struct param_value){key, pool_format(pool, "%.0f", number), number};
    *recipe =
        (struct recipe){name, 1, label, label, pool_format(pool, "%d", 9999999 - row), value, 1};
    return (struct listing){name, label, recipe};
}

void league_open(struct experiment *experiment, int variant_count, int agent_count)
{
    experiment_open(experiment);
    experiment->settings.measured = 0;
    experiment->settings.keep = KEEP_SUMMARY;
    struct pool *pool = &experiment->pool;
    for (int row = 0; row < variant_count; row++)
        experiment_add_variant(experiment, make_listing(pool, "v", row, "width", 4 + row));
    for (int row = 0; row < agent_count; row++)
        experiment_add_agent(experiment,
                             make_listing(pool, "p", row, "playouts", ldexp(100, row % 20)));
}

struct match *league_match(struct experiment *experiment, int variant, int a, int b)
{
    struct match match = {.variant = variant,
                          .seats = b == AGENT_NONE ? 1 : 2,
                          .agents = {a, b},
                          .played = {experiment->agents[a].recipe,
                                     b == AGENT_NONE ? NULL : experiment->agents[b].recipe},
                          .active = true,
                          .reproducible = true};
    int row = experiment_add_match(experiment, match);
    return &experiment->matches[row];
}

/* Takes A's results when it moves first and second. */
static void add_pair(struct match *match, const int results[2])
{
    struct outcomes *outcomes = &match->progress.outcomes;
    for (int i = 0; i < 2; i++)
        outcomes_add(outcomes,
                     (struct trial_outcome){outcomes->trials, match->seats,
                                            match->order.side_of[0] ? -results[1 - i] : results[i],
                                            END_RULES});
}

static int result_of(char letter)
{
    return (letter == 'w') - (letter == 'l');
}

void league_record(struct match *match, const char *results, int times)
{
    for (int round = 0; round < times; round++)
        for (const char *at = results; *at; at += 2)
            add_pair(match, (int[]){result_of(at[0]), result_of(at[1])});
}

double odds_score(struct odds odds)
{
    double decided =
        (score_from_elo(odds.elo + odds.advantage) + score_from_elo(odds.elo - odds.advantage)) / 2;
    return odds.draws / 2 + (1 - odds.draws) * decided;
}

void league_play(struct match *match, struct odds odds, int64_t pairs, struct rng *rng)
{
    const double chances[2] = {score_from_elo(odds.elo + odds.advantage),
                               score_from_elo(odds.elo - odds.advantage)};
    for (int64_t pair = 0; pair < pairs; pair++) {
        int results[2];
        for (int i = 0; i < 2; i++)
            results[i] = rng_unit(rng) < odds.draws ? 0 : rng_unit(rng) < chances[i] ? 1 : -1;
        add_pair(match, results);
    }
}

struct stopping league_stop(struct stop_rule rule, struct odds odds, int64_t cap, int runs)
{
    struct experiment experiment;
    league_open(&experiment, 1, 2);
    experiment.settings.stop = rule;
    struct match *match = league_match(&experiment, 0, 0, 1);
    struct progress *progress = &match->progress;
    struct rng rng = rng_seeded(1);
    struct stopping sums = {0};
    double truth = odds_score(odds);
    match->target = cap;
    for (int run = 0; run < runs; run++) {
        progress_clear(progress);
        while (progress->judgement.verdict <= VERDICT_UNDECIDED &&
               progress->outcomes.trials < cap) {
            int64_t look = stop_next_look(&rule, 2, progress->outcomes.trials);
            league_play(match, odds, ((look < cap ? look : cap) - progress->outcomes.trials) / 2,
                        &rng);
            progress->judgement = stop_judge(&experiment, match);
        }
        struct estimate score = match_score(match);
        sums.accepted += progress->judgement.verdict == VERDICT_H1;
        sums.mean_trials += (double)progress->outcomes.trials;
        sums.within += fabs(score.value - truth) <= rule.precision;
        sums.covered += score.low <= truth && truth <= score.high;
    }
    experiment_close(&experiment);
    return (struct stopping){sums.accepted / runs, sums.mean_trials / runs, sums.within / runs,
                             sums.covered / runs};
}
