/* The agents sit in a ring, in the order of their hashes, and each plays its two neighbours. That
 * connects them all. More rings, with other hashes, give the other opponents. A new agent only
 * slips in between two others in each ring, so most matches outlive a change to the pool. */
#include "tourney/config/random_pairs.h"

#include "base/map.h"

#include <stdlib.h>

struct seat {
    uint64_t key;
    int agent;
};

/* Its vertices are the seats of the first ring, so nothing depends on the config's order. */
struct graph {
    struct seat *seats;
    int count, opponents;
    int *degrees;
    struct entrants_list edges;
    struct map places; /* of each edge in `edges`, plus one */
};

static int compare_seats(const void *left, const void *right)
{
    const struct seat *a = left;
    const struct seat *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->agent - b->agent;
}

static int compare_pairs(const void *left, const void *right)
{
    const int *a = ((const struct entrants *)left)->agents;
    const int *b = ((const struct entrants *)right)->agents;
    return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

static int *place_of(struct graph *graph, int a, int b)
{
    return map_at(&graph->places, entrants_key((struct entrants){{a, b}}, 2));
}

static bool can_join(struct graph *graph, int a, int b)
{
    return a != b && *place_of(graph, a, b) == 0;
}

static bool wants_more(const struct graph *graph, int vertex)
{
    return graph->degrees[vertex] < graph->opponents;
}

static void put_edge(struct graph *graph, int index, int a, int b)
{
    graph->edges.items[index] = (struct entrants){{a, b}};
    *place_of(graph, a, b) = index + 1;
    graph->degrees[a]++;
    graph->degrees[b]++;
}

static void join(struct graph *graph, int a, int b)
{
    struct entrants_list *edges = &graph->edges;
    edges->items = memory_extend(edges->items, edges->count, sizeof *edges->items);
    put_edge(graph, edges->count++, a, b);
}

/* Seats those who want more opponents in a ring. False if that gave none. */
static bool add_ring(struct graph *graph, int round)
{
    struct seat *ring = memory_alloc((size_t)graph->count, sizeof *ring);
    int size = 0;
    for (int vertex = 0; vertex < graph->count; vertex++)
        if (wants_more(graph, vertex))
            ring[size++] = (struct seat){hash_join(graph->seats[vertex].key, round), vertex};
    qsort(ring, (size_t)size, sizeof *ring, compare_seats);
    int before = graph->edges.count;
    for (int i = 0; i < size; i++) {
        int a = ring[i].agent;
        int b = ring[(i + 1) % size].agent;
        if (wants_more(graph, a) && wants_more(graph, b) && can_join(graph, a, b))
            join(graph, a, b);
    }
    free(ring);
    return graph->edges.count > before;
}

/* Gives `a` and `b`, who cannot play each other again, one more opponent each: some edge x-y
 * becomes a-x and b-y. The first ring stays, unless the graph is too dense to fall apart. */
static bool split_edge(struct graph *graph, int a, int b)
{
    int kept = 2 * graph->opponents >= graph->count - 1 ? 0 : graph->count;
    for (int x = 0; x < graph->count; x++) {
        if (!can_join(graph, a, x))
            continue;
        for (int y = 0; y < graph->count; y++) {
            int place = *place_of(graph, x, y);
            if (place <= kept || !can_join(graph, b, y))
                continue;
            *place_of(graph, x, y) = 0;
            graph->degrees[x]--;
            graph->degrees[y]--;
            put_edge(graph, place - 1, a, x);
            join(graph, b, y);
            return true;
        }
    }
    return false;
}

/* Gives one more opponent to `a`. The vertices before it have enough. */
static void complete(struct graph *graph, int a)
{
    int partner = graph->degrees[a] + 1 < graph->opponents ? a : -1;
    for (int b = a + 1; b < graph->count; b++) {
        if (wants_more(graph, b) && can_join(graph, a, b)) {
            join(graph, a, b);
            return;
        }
        partner = wants_more(graph, b) ? b : partner;
    }
    if (partner >= 0 && split_edge(graph, a, partner))
        return;
    int other = 0;
    while (!can_join(graph, a, other))
        other++;
    join(graph, a, other);
}

static struct seat *seat_agents(const struct experiment *experiment)
{
    struct seat *seats = memory_alloc((size_t)experiment->agent_count, sizeof *seats);
    uint64_t seed = hash_text((uint64_t)experiment->settings.seed, "pairing");
    for (int row = 0; row < experiment->agent_count; row++) {
        const struct listing *agent = &experiment->agents[row];
        seats[row] = (struct seat){hash_text(seed, agent->recipe->identity), row};
    }
    qsort(seats, (size_t)experiment->agent_count, sizeof *seats, compare_seats);
    /* Agents that play alike would otherwise sit together in every ring. */
    for (int i = 0, first = 0; i < experiment->agent_count; i++) {
        first = seats[i].key == seats[first].key ? first : i;
        seats[i].key = i > first ? hash_mix(seats[i].key + (uint64_t)(i - first)) : seats[i].key;
    }
    return seats;
}

struct entrants_list random_pairs(const struct experiment *experiment, int opponents)
{
    int count = experiment->agent_count;
    struct graph graph = {seat_agents(experiment), count, opponents,
                          memory_alloc((size_t)count, sizeof *graph.degrees)};
    for (int vertex = 0; vertex + 1 < count; vertex++)
        join(&graph, vertex, vertex + 1);
    join(&graph, count - 1, 0);
    for (int round = 1; add_ring(&graph, round);)
        round++;
    for (int vertex = 0; vertex < count; vertex++)
        while (wants_more(&graph, vertex))
            complete(&graph, vertex);
    struct entrants_list list = graph.edges;
    for (struct entrants *pair = list.items; pair < list.items + list.count; pair++) {
        int a = graph.seats[pair->agents[0]].agent;
        int b = graph.seats[pair->agents[1]].agent;
        *pair = (struct entrants){{a < b ? a : b, a < b ? b : a}};
    }
    qsort(list.items, (size_t)list.count, sizeof *list.items, compare_pairs);
    map_free(&graph.places);
    free(graph.degrees);
    free(graph.seats);
    return list;
}
