/* Measures silence. Time in which the watcher itself did not run, as when a job is suspended or a
 * disk stalls, does not count against the one that is watched. */
#ifndef MARATHON_BASE_AWAKE_CLOCK_H
#define MARATHON_BASE_AWAKE_CLOCK_H

#include "base/clock.h"

/* A clock that stands still through long gaps between readings. A zeroed one starts at 0. */
struct awake_clock {
    double read_at, elapsed;
};

static inline double awake_clock_read(struct awake_clock *watch)
{
    const double longest_step = 0.5;
    double now = clock_now();
    double step = watch->read_at > 0 ? now - watch->read_at : 0;
    watch->elapsed += step < longest_step ? step : longest_step;
    watch->read_at = now;
    return watch->elapsed;
}

/* Sleeps twice as long as last time, up to `longest`. Set `*pause` to 0 after any activity. */
static inline void back_off(double *pause, double longest)
{
    const double shortest = 20e-6;
    *pause = 2 * *pause < shortest ? shortest : 2 * *pause < longest ? 2 * *pause : longest;
    clock_sleep(*pause);
}

#endif
