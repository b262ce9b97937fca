/* What each host played, match by match. It differs from run to run, so it stands apart from the
 * matches' own tallies. */
#ifndef MARATHON_TOURNEY_MODEL_HOST_TALLIES_H
#define MARATHON_TOURNEY_MODEL_HOST_TALLIES_H

#include "base/map.h"
#include "tourney/model/batch_result.h"

enum host_count {
    HOST_RESULTS, /* six of them, as in struct outcomes */
    HOST_TRIALS = HOST_RESULTS + 6,
    HOST_LOST_ON_TIME,
    HOST_FORFEITS,
    HOST_MOVES,
    HOST_NODES,        /* or playouts, of an agent that makes any */
    HOST_MICROSECONDS, /* of those moves: on the clock where there is one, or else CPU time */
    HOST_COUNTS
};

struct host_tally {
    const char *host;
    uint64_t match; /* its id; or a small number, for many matches in one */
    int64_t counts[HOST_COUNTS];
};

/* A zeroed one is empty. */
struct host_tallies {
    struct host_tally *items;
    int count;
    struct map places;
    struct pool pool;
};

/* Of a batch that `host` played for part `shard` of the experiment. In a large experiment, the
 * matches that any host would play alike are pooled, so that hosts do not multiply its size. */
struct host_tally host_tally_of(const struct experiment *experiment, int shard, const char *host,
                                const struct batch_result *result);

void host_tallies_add(struct host_tallies *tallies, struct host_tally tally);

/* For a tally from another file, which may share its past with this one: the larger stands. */
void host_tallies_join(struct host_tallies *tallies, struct host_tally tally);

void host_tallies_free(struct host_tallies *tallies);

#endif
