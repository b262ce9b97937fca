/* Counts the cores and outside engines in use on each host, so that heavy engines do not crowd it.
 */
#ifndef MARATHON_TOURNEY_SCHEDULE_OCCUPANCY_H
#define MARATHON_TOURNEY_SCHEDULE_OCCUPANCY_H

#include "engines/api/game.h"

/* What a worker takes up while it plays a match. A zeroed one is nothing. */
struct demand {
    int cores;
    struct engine_demand {
        uint64_t key;
        int max_instances; /* 0: not counted */
    } engines[MAX_SEATS];
};

/* True if it asks for more than any worker has to itself. */
static inline bool demand_is_special(const struct demand *demand)
{
    for (int i = 0; i < MAX_SEATS; i++)
        if (demand->engines[i].max_instances)
            return true;
    return demand->cores > 1;
}

/* A zeroed one is an empty host without cores. */
struct occupancy {
    int cores, cores_used;
    struct engine_use {
        uint64_t key;
        int instances;
    } * engines;
    int engine_count;
};

/* A demand beyond the host's whole means fits when it has the host, or its engine, to itself. */
bool occupancy_has_cores(const struct occupancy *host, const struct demand *demand);
bool occupancy_has_engines(const struct occupancy *host, const struct demand *demand);

void occupancy_take(struct occupancy *host, const struct demand *demand);
void occupancy_release(struct occupancy *host, const struct demand *demand);
void occupancy_free(struct occupancy *host);

#endif
