#include "tourney/config/large_tables.h"

#include "base/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double round_robin_size(double agents, int seats)
{
    double size = 1;
    for (int i = 0; i < (int)fmod(seats, agents); i++)
        size = size * (agents - i) / (i + 1);
    return size;
}

bool round_robin_next(struct round_robin *walk, struct entrants *out)
{
    int count = walk->seats % walk->agents;
    int moved = 0;
    if (walk->has_begun) {
        moved = count - 1;
        while (moved >= 0 && walk->chosen[moved] == walk->agents - count + moved)
            moved--;
        if (moved < 0)
            return false;
        walk->chosen[moved]++;
    }
    walk->has_begun = true;
    for (int i = moved + 1; i < count; i++)
        walk->chosen[i] = walk->chosen[i - 1] + 1;
    for (int seat = 0; seat < walk->seats; seat++)
        out->agents[seat] = seat < count ? walk->chosen[seat] : (seat - count) % walk->agents;
    *out = entrants_sorted(*out, walk->seats);
    return true;
}

/* The next seat goes to one of so many agents at the head of the queue. */
enum { CANDIDATES = 24 };

struct ticket {
    uint64_t key;
    int agent;
};

/* Each round queues every agent once, in an order of its own. */
struct draw {
    const struct experiment *experiment;
    struct ticket *queue;
    int head, round;
    struct map meetings; /* by two agents */
};

static int compare_tickets(const void *left, const void *right)
{
    const struct ticket *a = left;
    const struct ticket *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->agent - b->agent;
}

static void queue_round(struct draw *draw)
{
    const struct experiment *experiment = draw->experiment;
    uint64_t seed = hash_join(hash_text((uint64_t)experiment->settings.seed, "tables"),
                              (uint64_t)draw->round++);
    for (int row = 0; row < experiment->agent_count; row++)
        draw->queue[row] =
            (struct ticket){hash_text(seed, experiment->agents[row].recipe->identity), row};
    qsort(draw->queue, (size_t)experiment->agent_count, sizeof *draw->queue, compare_tickets);
    draw->head = 0;
}

static int *meetings_of(struct draw *draw, int one, int other)
{
    return map_at(&draw->meetings, entrants_key((struct entrants){{one, other}}, 2));
}

/* Infinite for an agent that is seated already. */
static double familiarity(struct draw *draw, const int *seated, int count, int agent)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        if (seated[i] == agent)
            return INFINITY;
        double meetings = *meetings_of(draw, seated[i], agent);
        sum += meetings * meetings;
    }
    return sum;
}

static int take_stranger(struct draw *draw, const int *seated, int count)
{
    if (draw->head == draw->experiment->agent_count)
        queue_round(draw);
    struct ticket *waiting = draw->queue + draw->head;
    int left = draw->experiment->agent_count - draw->head++;
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < left && i < CANDIDATES && least > 0; i++) {
        double known = familiarity(draw, seated, count, waiting[i].agent);
        if (known < least) {
            least = known;
            best = i;
        }
    }
    int agent = waiting[best].agent;
    memmove(waiting + 1, waiting, (size_t)best * sizeof *waiting);
    return agent;
}

struct entrants_list random_tables(const struct experiment *experiment, int seats, int each)
{
    int agents = experiment->agent_count;
    struct draw draw = {experiment, memory_alloc((size_t)agents, sizeof *draw.queue), agents};
    struct entrants_list list = {.count = (int)(((int64_t)agents * each + seats - 1) / seats)};
    list.items = memory_alloc((size_t)list.count, sizeof *list.items);
    for (struct entrants *table = list.items; table < list.items + list.count; table++) {
        for (int seat = 0; seat < seats; seat++) {
            table->agents[seat] = take_stranger(&draw, table->agents, seat);
            for (int other = 0; other < seat; other++)
                ++*meetings_of(&draw, table->agents[other], table->agents[seat]);
        }
        *table = entrants_sorted(*table, seats);
    }
    map_free(&draw.meetings);
    free(draw.queue);
    return list;
}
