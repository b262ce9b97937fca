#include "engines/python/move_trail.h"

enum { DEPTHS = 4096, WAYS = 4 };

struct trail_step {
    uint32_t earlier_key;
    move_t move;
};

static _Thread_local struct trail_step trail[DEPTHS][WAYS];

static uint32_t key_after(struct trail_step step)
{
    return (uint32_t)hash_join(step.earlier_key, step.move);
}

struct trail_mark trail_extend(struct trail_mark mark, move_t move)
{
    struct trail_step step = {mark.key, move};
    uint32_t key = key_after(step);
    trail[mark.depth % DEPTHS][key % WAYS] = step;
    return (struct trail_mark){mark.depth + 1, key};
}

struct trail_mark trail_follow(struct trail_mark mark, move_t *moves)
{
    while (mark.depth > 0) {
        struct trail_step step = trail[(mark.depth - 1) % DEPTHS][mark.key % WAYS];
        if (key_after(step) != mark.key)
            break;
        moves[--mark.depth] = step.move;
        mark.key = step.earlier_key;
    }
    return mark;
}
