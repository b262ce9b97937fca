/* Time controls, and the wall clock that they run on. */
#ifndef MARATHON_ENGINES_PLAY_TIME_CONTROL_H
#define MARATHON_ENGINES_PLAY_TIME_CONTROL_H

#include "engines/api/agent.h"

enum { TIME_CONTROL_TEXT_SIZE = 96 };

/* "10+0.1", "40/60" or "40/2:30+1": moves in a period, its seconds, and an increment. "none" is no
 * clock. Leaves the margin zero. */
bool time_control_parse(struct time_control *control, const char *text, struct error *error);

/* One text for all spellings, as PGN's TimeControl has it. Returns `out`. */
const char *time_control_text(const struct time_control *control, char out[TIME_CONTROL_TEXT_SIZE]);

static inline bool time_control_is_set(const struct time_control *control)
{
    return control->seconds > 0 || control->increment > 0;
}

/* The seconds on a clock before the first move. */
double time_control_at_start(const struct time_control *control);

/* Those after a seat's move number `made`, from 1, which ended with `left`. */
double time_control_after(const struct time_control *control, double left, int64_t made);

/* What a seat's clock shows once it has made so many moves. */
struct seat_clock time_control_show(const struct time_control *control, double left, int64_t made);

/* The seconds to spend on this move. */
double seat_clock_share(struct seat_clock clock);

/* Times a move by the wall clock, without the time in which this process was suspended. The agent
 * gets `budget`, which expires after the seconds allowed, and polls the caller's. */
struct move_timer {
    struct budget budget, *outer;
    double allowed, seconds;
    double read_at, cpu_at;
    int resumptions;
    bool is_regular; /* the budget is polled often, so a long gap is not the agent's own doing */
};

void move_timer_start(struct move_timer *timer, struct budget *outer, double allowed,
                      bool is_regular);

/* The seconds so far. */
double move_timer_read(struct move_timer *timer);

#endif
