#include "tourney/schedule/occupancy.h"

#include "base/memory.h"

#include <stdlib.h>

static struct engine_use *find_use(const struct occupancy *host, uint64_t key)
{
    for (int i = 0; i < host->engine_count; i++)
        if (host->engines[i].key == key)
            return &host->engines[i];
    return NULL;
}

bool occupancy_has_cores(const struct occupancy *host, const struct demand *demand)
{
    return host->cores_used == 0 || host->cores_used + demand->cores <= host->cores;
}

bool occupancy_has_engines(const struct occupancy *host, const struct demand *demand)
{
    for (int i = 0; i < MAX_SEATS; i++) {
        const struct engine_demand *engine = &demand->engines[i];
        const struct engine_use *use = engine->max_instances ? find_use(host, engine->key) : NULL;
        int needed = 0;
        for (int other = 0; use && other < MAX_SEATS; other++)
            needed += demand->engines[other].key == engine->key;
        if (use && use->instances > 0 && use->instances + needed > engine->max_instances)
            return false;
    }
    return true;
}

static void change(struct occupancy *host, const struct demand *demand, int sign)
{
    host->cores_used += sign * demand->cores;
    for (int i = 0; i < MAX_SEATS; i++) {
        if (!demand->engines[i].max_instances)
            continue;
        struct engine_use *use = find_use(host, demand->engines[i].key);
        if (!use) {
            host->engines = memory_extend(host->engines, host->engine_count, sizeof *use);
            use = &host->engines[host->engine_count++];
            use->key = demand->engines[i].key;
        }
        use->instances += sign;
    }
}

void occupancy_take(struct occupancy *host, const struct demand *demand)
{
    change(host, demand, 1);
}

void occupancy_release(struct occupancy *host, const struct demand *demand)
{
    change(host, demand, -1);
}

void occupancy_free(struct occupancy *host)
{
    free(host->engines);
    *host = (struct occupancy){0};
}
