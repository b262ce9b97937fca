/* The agents sit in a ring, in random order. Each plays its neighbours, which connects them all,
 * and those at some random distances, which keeps the paths between them short. */
#include "tourney/config/random_pairs.h"

#include <stdlib.h>

struct seat {
    uint64_t key;
    int agent;
};

static int compare_seats(const void *left, const void *right)
{
    const struct seat *a = left;
    const struct seat *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->agent - b->agent;
}

static int compare_pairs(const void *left, const void *right)
{
    const int *a = ((const struct pair *)left)->agents;
    const int *b = ((const struct pair *)right)->agents;
    return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

static struct seat *seat_agents(const struct experiment *experiment)
{
    struct seat *ring = memory_alloc((size_t)experiment->agent_count, sizeof *ring);
    uint64_t seed = hash_text((uint64_t)experiment->settings.seed, "ring");
    for (int row = 0; row < experiment->agent_count; row++)
        ring[row] = (struct seat){hash_text(seed, experiment->agents[row].recipe->identity), row};
    qsort(ring, (size_t)experiment->agent_count, sizeof *ring, compare_seats);
    return ring;
}

/* The distances from 1 to `limit` - 1: first 1, then the rest in random order. */
static int *draw_distances(int64_t seed, int limit)
{
    struct rng rng = rng_seeded(hash_text((uint64_t)seed, "distances"));
    int *distances = memory_alloc((size_t)limit, sizeof *distances);
    distances[0] = 1;
    for (int i = 1; i < limit - 1; i++) {
        int other = 1 + (int)rng_below(&rng, (uint32_t)i);
        distances[i] = distances[other];
        distances[other] = i + 1;
    }
    return distances;
}

static void add_pair(struct pair_list *list, int a, int b)
{
    list->pairs[list->count++] = (struct pair){{a < b ? a : b, a < b ? b : a}};
}

struct pair_list random_pairs(const struct experiment *experiment, int opponents)
{
    int count = experiment->agent_count;
    int half = count / 2;
    struct seat *ring = seat_agents(experiment);
    int *distances = draw_distances(experiment->settings.seed, half);
    struct pair_list list = {memory_alloc((size_t)count * opponents / 2 + 1, sizeof *list.pairs)};
    for (int d = 0; d < opponents / 2; d++)
        for (int i = 0; i < count; i++)
            add_pair(&list, ring[i].agent, ring[(i + distances[d]) % count].agent);
    /* An odd opponent sits across the ring. */
    for (int i = 0; opponents % 2 && i + half < count; i++)
        add_pair(&list, ring[i].agent, ring[i + half].agent);
    qsort(list.pairs, (size_t)list.count, sizeof *list.pairs, compare_pairs);
    free(distances);
    free(ring);
    return list;
}
