#include "tourney/model/host_tallies.h"

#include "tourney/model/measures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MATCHES_APART = 256 };

static double total(const struct batch_result *result, const char *measure, int side)
{
    struct sums sums = tally_find(&result->played, tally_key(measure, side));
    return ldexp((double)sums.sum, -SUMS_FRACTION_BITS);
}

struct host_tally host_tally_of(const struct experiment *experiment, int shard, const char *host,
                                const struct batch_result *result)
{
    struct host_tally tally = {host, result->id};
    int row = experiment_find_match(experiment, result->id);
    if (row < 0 || result->redo)
        return tally;
    const struct match *match = &experiment->matches[row];
    if (match->reproducible && experiment->match_count > MOST_MATCHES_APART)
        tally.match = (uint64_t)shard;
    int64_t *counts = tally.counts;
    for (int i = 0; i < 6; i++)
        counts[HOST_RESULTS + i] = result->outcomes.results[i / 3][i % 3];
    counts[HOST_TRIALS] = result->outcomes.trials;
    counts[HOST_FORFEITS] = outcomes_forfeits(&result->outcomes);
    for (int side = 0; side < match->seats; side++) {
        double playouts = total(result, MEASURE_PLAYOUTS, side);
        double on_clock = total(result, MEASURE_CLOCK_USED, side);
        counts[HOST_LOST_ON_TIME] += llround(total(result, MEASURE_LOST_ON_TIME, side));
        counts[HOST_MOVES] += llround(total(result, MEASURE_CHOICES, side));
        counts[HOST_NODES] += llround(playouts ? playouts : total(result, MEASURE_NODES, side));
        counts[HOST_MICROSECONDS] += llround(1e6 * (on_clock ? on_clock : result->cpu[side]));
    }
    return tally;
}

static struct host_tally *find(struct host_tallies *tallies, struct host_tally like)
{
    int *place = map_at(&tallies->places, hash_text(like.match, like.host));
    if (!*place) {
        tallies->items = memory_extend(tallies->items, tallies->count, sizeof like);
        tallies->items[tallies->count] =
            (struct host_tally){pool_text(&tallies->pool, like.host), like.match};
        *place = ++tallies->count;
    }
    return &tallies->items[*place - 1];
}

void host_tallies_add(struct host_tallies *tallies, struct host_tally tally)
{
    struct host_tally *sum = tally.counts[HOST_TRIALS] > 0 ? find(tallies, tally) : NULL;
    for (int i = 0; sum && i < HOST_COUNTS; i++)
        sum->counts[i] += tally.counts[i];
}

void host_tallies_join(struct host_tallies *tallies, struct host_tally tally)
{
    struct host_tally *own = find(tallies, tally);
    if (tally.counts[HOST_TRIALS] > own->counts[HOST_TRIALS])
        memcpy(own->counts, tally.counts, sizeof tally.counts);
}

void host_tallies_free(struct host_tallies *tallies)
{
    free(tallies->items);
    map_free(&tallies->places);
    pool_free(&tallies->pool);
    *tallies = (struct host_tallies){0};
}
