/* Simulates the stopping rules, or times the analysis of made-up experiments. Prints numbers.
 *   statistics sprt ELO1 TRUTH RUNS            share of H1, mean trials
 *   statistics precision P ELO DRAWS RUNS      share within P, share covered, mean trials
 *   statistics tables VARIANTS AGENTS OPPONENTS   CPU seconds for the ratings and for /matches */
#include "base/clock.h"
#include "results/analysis/matches.h"
#include "results/analysis/tables.h"
#include "tests/support/league.h"

#include <stdlib.h>
#include <string.h>

static double time_table(struct table (*build)(const struct experiment *),
                         const struct experiment *league)
{
    double start = clock_cpu();
    struct table table = build(league);
    table_free(&table);
    return clock_cpu() - start;
}

static struct table all_matches(const struct experiment *league)
{
    struct pool pool = {0};
    struct selection all = selection_of_active(league, &pool);
    struct table table = matches_table(&all);
    pool_free(&pool);
    return table;
}

/* Each agent meets the next `opponents` of a ring, in which the strengths are shuffled. */
static void time_tables(int variants, int agents, int opponents)
{
    struct experiment league;
    struct rng rng = rng_seeded(1);
    league_open(&league, variants, agents);
    for (int variant = 0; variant < variants; variant++) {
        for (int a = 0; a < agents; a++) {
            for (int b = a + 1; b < agents; b++) {
                double elo = (double)(hash_mix(a) % 1000) - (double)(hash_mix(b) % 1000);
                if (2 * (b - a) <= opponents || 2 * (a + agents - b) <= opponents)
                    league_play(league_match(&league, variant, a, b), (struct odds){elo, 50, 0}, 5,
                                &rng);
            }
        }
    }
    printf("%g %g\n",
           time_table(analysis_ratings, &league) + time_table(analysis_ratings_overall, &league),
           time_table(all_matches, &league));
    experiment_close(&league);
}

int main(int count, char **words)
{
    double given[4] = {0};
    for (int i = 0; i < 4 && i + 2 < count; i++)
        given[i] = strtod(words[i + 2], NULL);
    if (count == 5 && strcmp(words[1], "sprt") == 0) {
        struct stop_rule rule = {STOP_SPRT, .elo1 = given[0], .alpha = 0.05, .beta = 0.05};
        struct stopping found =
            league_stop(rule, (struct odds){given[1], 0, 0}, MAX_TRIALS, (int)given[2]);
        printf("%g %g\n", found.accepted, found.mean_trials);
    } else if (count == 6 && strcmp(words[1], "precision") == 0) {
        struct stop_rule rule = {STOP_PRECISION, .precision = given[0]};
        struct stopping found =
            league_stop(rule, (struct odds){given[1], 0, given[2]}, MAX_TRIALS, (int)given[3]);
        printf("%g %g %g\n", found.within, found.covered, found.mean_trials);
    } else if (count == 5 && strcmp(words[1], "tables") == 0) {
        time_tables((int)given[0], (int)given[1], (int)given[2]);
    } else {
        fputs("usage: statistics sprt|precision|tables NUMBER...\n", stderr);
        return 2;
    }
    return 0;
}
