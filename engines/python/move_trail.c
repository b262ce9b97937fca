#include "engines/python/move_trail.h"

#include <pthread.h>
#include <stdlib.h>

enum { DEPTHS = 4096, WAYS = 16 };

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

/* At depth 0 it is `earlier_key` itself. */
static uint32_t key_of(struct trail_mark mark)
{
    return mark.depth ? key_after((struct trail_step){mark.earlier_key, mark.move})
                      : mark.earlier_key;
}

struct trail_mark trail_extend(struct trail_mark mark, move_t move)
{
    uint32_t key = key_of(mark);
    ways_at(mark.depth)[key % WAYS] = (struct trail_step){mark.earlier_key, mark.move};
    return (struct trail_mark){mark.depth + 1, key, move};
}

struct trail_mark trail_follow(struct trail_mark mark, move_t *moves)
{
    while (mark.depth > 0) {
        uint32_t depth = mark.depth - 1;
        moves[depth] = mark.move;
        if (depth == 0)
            return (struct trail_mark){0, mark.earlier_key};
        struct trail_step step = ways_at(depth)[mark.earlier_key % WAYS];
        if (key_after(step) != mark.earlier_key)
            return (struct trail_mark){depth};
        mark = (struct trail_mark){depth, step.earlier_key, step.move};
    }
    return mark;
}
