/* Estimates what an experiment still costs, by playing a few trials of a few of its matches. */
#ifndef MARATHON_TOURNEY_PLAN_ESTIMATE_H
#define MARATHON_TOURNEY_PLAN_ESTIMATE_H

#include "tourney/count/count.h"

struct cost {
    double cpu_seconds;  /* of the trials still to play */
    double file_bytes;   /* of the finished file */
    double worker_bytes; /* the most memory that one worker needs, with its outside engines */
    bool is_lower_bound; /* some trial was too long to be played to its end */
    int matches_sampled;
};

/* Takes about `seconds` or less, and five times that for engines that are slow to start. Fails if a
 * sampled trial does. */
bool experiment_estimate(const struct experiment *experiment, struct shard shard,
                         const struct registry *registry, double seconds, struct cost *cost,
                         struct error *error);

#endif
