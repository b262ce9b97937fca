/* Pins a worker, and so the engines that it starts, to cores of its own. A core is held by a lock
 * on its folder under /sys, so that the workers of all runs on a host keep out of each other's way,
 * however many cores each needs, and a worker that dies holds none. */
#ifndef MARATHON_TOURNEY_PLAY_CORE_PINS_H
#define MARATHON_TOURNEY_PLAY_CORE_PINS_H

#include <sched.h>
#include <stdbool.h>

/* A zeroed one holds nothing. */
struct core_pins {
    int count;
    int *locks;
    cpu_set_t allowed; /* before it was pinned */
};

/* Takes so many of the cores that this process may use, and prefers those that share no physical
 * core with a lower one. False, with none held, if too few are free. */
bool core_pins_take(struct core_pins *pins, int count);
void core_pins_release(struct core_pins *pins);

#endif
