#include "engines/python/move_trail.h"

#include <pthread.h>
#include <stdlib.h>

enum { DEPTHS = 4096, WAYS = 4 };

struct trail_step {
    uint32_t earlier_key;
    move_t move;
};

/* On the heap, since thread-local data must fit every thread's stack, and a web server's are small.
 */
static _Thread_local struct trail_step (*trail)[WAYS];
static pthread_key_t freed_with_thread;

static void make_key(void)
{
    pthread_key_create(&freed_with_thread, free);
}

static struct trail_step *ways_at(uint32_t depth)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!trail) {
        trail = memory_alloc(DEPTHS, sizeof *trail);
        pthread_once(&once, make_key);
        pthread_setspecific(freed_with_thread, trail);
    }
    return trail[depth % DEPTHS];
}

static uint32_t key_after(struct trail_step step)
{
    return (uint32_t)hash_join(step.earlier_key, step.move);
}

struct trail_mark trail_extend(struct trail_mark mark, move_t move)
{
    struct trail_step step = {mark.key, move};
    uint32_t key = key_after(step);
    ways_at(mark.depth)[key % WAYS] = step;
    return (struct trail_mark){mark.depth + 1, key};
}

struct trail_mark trail_follow(struct trail_mark mark, move_t *moves)
{
    while (mark.depth > 0) {
        struct trail_step step = ways_at(mark.depth - 1)[mark.key % WAYS];
        if (key_after(step) != mark.key)
            break;
        moves[--mark.depth] = step.move;
        mark.key = step.earlier_key;
    }
    return mark;
}
