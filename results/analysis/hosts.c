/* In each match, a host's wins, draws, losses and failures are counted against what the other hosts
 * lead one to expect, by the Cochran-Mantel-Haenszel test, with a stratum for each first mover. As
 * in fishtest, the host that lies furthest out is set aside, and the rest are tested again. */
#include "results/analysis/hosts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LOSSES, DRAWS, WINS, FAILURES, EVENTS };

static const char *const event_names[] = {"wins and losses", "draws", "wins and losses",
                                          "losses on time and forfeits"};

static const double level = 0.01;
static const double least_variance = 2; /* for the normal approximation */

/* One host's tally of one match. */
struct share {
    const int64_t *counts;
    struct host_summary *host;
    int64_t *all;              /* the counts of all hosts that are still compared */
    const struct match *match; /* NULL where many are pooled */
};

struct deviation {
    double excess, variance;
};

static void add_stratum(struct deviation *deviation, double events, double trials,
                        double all_events, double all_trials)
{
    if (all_trials < 2)
        return;
    double rate = all_events / all_trials;
    deviation->excess += events - trials * rate;
    deviation->variance += trials * rate * (1 - rate) * (all_trials - trials) / (all_trials - 1);
}

/* The trials of a rotation share an opening, and often a host. Where that makes them end alike,
 * they say less than their number. */
static double variance_factor(const struct match *match, int event)
{
    if (match->seats != 2 || event == FAILURES)
        return event == FAILURES ? 1 : match->seats;
    double pairs = 0;
    double first = 0;
    double second = 0;
    const int64_t(*cells)[3] = match->progress.outcomes.pairs;
    for (int i = 0; i < 3; i++) {
        pairs += (double)(cells[i][0] + cells[i][1] + cells[i][2]);
        first += (double)cells[event][i];
        second += (double)cells[i][event];
    }
    double spread = first * (pairs - first) + second * (pairs - second);
    double together = (double)cells[event][event] * pairs - first * second;
    return spread > 0 && together > 0 ? 1 + 2 * together / spread : 1;
}

static double sum_of_three(const int64_t *counts)
{
    return (double)(counts[0] + counts[1] + counts[2]);
}

static double failures(const int64_t *counts)
{
    return (double)(counts[HOST_LOST_ON_TIME] + counts[HOST_FORFEITS]);
}

/* In standard errors, with a correction for continuity. NaN if the events are too few. */
static double distance(const struct share *share, int event)
{
    struct deviation deviation = {0};
    const int64_t *own = share->counts;
    const int64_t *all = share->all;
    if (event == FAILURES)
        add_stratum(&deviation, failures(own), (double)own[HOST_TRIALS], failures(all),
                    (double)all[HOST_TRIALS]);
    for (int at = HOST_RESULTS; event != FAILURES && at < HOST_RESULTS + 6; at += 3)
        add_stratum(&deviation, (double)own[at + event], sum_of_three(own + at),
                    (double)all[at + event], sum_of_three(all + at));
    if (deviation.variance < least_variance)
        return NAN;
    return fmax(0, fabs(deviation.excess) - 0.5) /
           sqrt(deviation.variance * variance_factor(share->match, event));
}

/* Between two hosts the distances are equal, and the one that fails more, or is slower, is odd. */
static bool is_odder(const struct host_summary *one, const struct host_summary *other)
{
    if (fabs(one->p_value - other->p_value) > 1e-6 * other->p_value)
        return one->p_value < other->p_value;
    double lead = failures(one->counts) / (double)one->counts[HOST_TRIALS] -
                  failures(other->counts) / (double)other->counts[HOST_TRIALS];
    return lead != 0 ? lead > 0 : one->speed < other->speed;
}

/* Gives the hosts that are still compared their p-values, and returns the oddest, or NULL. */
static struct host_summary *test_hosts(struct host_summaries hosts, const struct share *shares,
                                       int count)
{
    int tests = 0;
    for (struct host_summary *host = hosts.items; host < hosts.items + hosts.count; host++)
        host->p_value = host->differs ? host->p_value : NAN;
    for (const struct share *share = shares; share < shares + count; share++) {
        if (share->host->differs || !share->match || share->match->reproducible)
            continue;
        for (int event = 0; event < EVENTS; event++) {
            double p_value = erfc(distance(share, event) / sqrt(2));
            tests += !isnan(p_value);
            if (isnan(p_value) || p_value >= share->host->p_value)
                continue;
            share->host->p_value = p_value;
            share->host->difference = event_names[event];
        }
    }
    struct host_summary *oddest = NULL;
    for (struct host_summary *host = hosts.items; host < hosts.items + hosts.count; host++) {
        if (host->differs || isnan(host->p_value))
            continue;
        host->p_value = fmin(1, tests * host->p_value);
        oddest = !oddest || is_odder(host, oddest) ? host : oddest;
    }
    return oddest;
}

static void flag_hosts(struct host_summaries hosts, const struct share *shares, int count)
{
    for (struct host_summary *odd;
         (odd = test_hosts(hosts, shares, count)) && odd->p_value < level;) {
        odd->differs = true;
        for (const struct share *share = shares; share < shares + count; share++)
            for (int i = 0; share->host == odd && i < HOST_COUNTS; i++)
                share->all[i] -= share->counts[i];
    }
    for (struct host_summary *host = hosts.items; host < hosts.items + hosts.count; host++)
        host->difference = host->differs ? host->difference : "";
}

/* The time that its work would have taken at each match's mean pace, over the time that it took. */
static void rate_speeds(struct host_summaries hosts, const struct share *shares, int count)
{
    for (const struct share *share = shares; share < shares + count; share++) {
        int work = share->all[HOST_NODES] > 0 ? HOST_NODES : HOST_MOVES;
        if (share->all[work] > 0)
            share->host->speed += (double)share->counts[work] / (double)share->all[work] *
                                  (double)share->all[HOST_MICROSECONDS];
    }
    for (struct host_summary *host = hosts.items; host < hosts.items + hosts.count; host++)
        host->speed = host->counts[HOST_MICROSECONDS] > 0
                          ? host->speed / (double)host->counts[HOST_MICROSECONDS]
                          : NAN;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(((const struct host_summary *)a)->host,
                      ((const struct host_summary *)b)->host);
}

struct host_summaries hosts_compare(const struct selection *selection,
                                    const struct host_tallies *tallies, struct pool *pool)
{
    const struct experiment *experiment = selection->experiment;
    size_t most = (size_t)tallies->count;
    struct host_summaries hosts = {pool_alloc(pool, most, sizeof *hosts.items)};
    struct share *shares = pool_alloc(pool, most, sizeof *shares);
    int64_t(*totals)[HOST_COUNTS] = pool_alloc(pool, most, sizeof *totals);
    bool *is_selected = pool_alloc(pool, (size_t)experiment->match_count, sizeof *is_selected);
    for (int i = 0; i < selection->count; i++)
        is_selected[selection->rows[i]] = true;
    struct map host_places = {0};
    struct map match_places = {0};
    int count = 0;
    for (const struct host_tally *tally = tallies->items; tally < tallies->items + most; tally++) {
        int row = experiment_find_match(experiment, tally->match);
        if (row >= 0 && !is_selected[row])
            continue;
        int *host = map_at(&host_places, hash_text(0, tally->host));
        if (!*host)
            hosts.items[(*host = ++hosts.count) - 1].host = tally->host;
        int *match = map_at(&match_places, row >= 0 ? tally->match : 1);
        *match = *match ? *match : count + 1;
        struct share *share = &shares[count++];
        *share = (struct share){tally->counts, &hosts.items[*host - 1], totals[*match - 1],
                                row >= 0 ? &experiment->matches[row] : NULL};
        for (int i = 0; i < HOST_COUNTS; i++) {
            share->host->counts[i] += tally->counts[i];
            share->all[i] += tally->counts[i];
        }
    }
    map_free(&host_places);
    map_free(&match_places);
    rate_speeds(hosts, shares, count);
    flag_hosts(hosts, shares, count);
    qsort(hosts.items, (size_t)hosts.count, sizeof *hosts.items, compare_names);
    return hosts;
}
