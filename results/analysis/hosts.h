/* Sets each host against the others, on the same matches. */
#ifndef MARATHON_RESULTS_ANALYSIS_HOSTS_H
#define MARATHON_RESULTS_ANALYSIS_HOSTS_H

#include "results/analysis/duels.h"
#include "tourney/model/host_tallies.h"

struct host_summary {
    const char *host;
    int64_t counts[HOST_COUNTS];
    double speed; /* 1 for the mean of all hosts, in nodes or else moves a second; or NaN */

    /* How likely it is that some host lies so far from the rest by chance, if all play alike. NaN
     * if there is too little to compare, or if any host would play the very same moves. */
    double p_value;
    bool differs;
    const char *difference; /* the largest: "draws", say; or "" */
};

struct host_summaries {
    struct host_summary *items; /* by name */
    int count;
};

struct host_summaries hosts_compare(const struct selection *selection,
                                    const struct host_tallies *tallies, struct pool *pool);

#endif
