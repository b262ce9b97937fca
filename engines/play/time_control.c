#include "engines/play/time_control.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_MOVES = 10000, MOVES_TO_PLAN_FOR = 25 };

static const double most_seconds = 1e6;

/* Cuts the text at `mark`, and returns what follows it, or NULL. */
static char *cut(char *text, char mark)
{
    char *rest = strchr(text, mark);
    if (rest)
        *rest++ = '\0';
    return rest;
}

static bool read_seconds(char *text, double *out)
{
    int64_t minutes = 0;
    char *seconds = cut(text, ':');
    if (seconds && (!text_to_integer(text, &minutes) || minutes < 0))
        return false;
    if (!text_to_real(seconds ? seconds : text, out) || signbit(*out))
        return false;
    *out = round(1000 * (*out + 60 * (double)minutes)) / 1000;
    return *out <= most_seconds;
}

static bool read_parts(struct time_control *control, char *text)
{
    int64_t moves = 0;
    char *time = cut(text, '/');
    if (time && (!text_to_integer(text, &moves) || moves < 1 || moves > MOST_MOVES))
        return false;
    control->moves = (int)moves;
    time = time ? time : text;
    char *increment = cut(time, '+');
    return read_seconds(time, &control->seconds) &&
           (!increment || read_seconds(increment, &control->increment)) &&
           time_control_is_set(control);
}

bool time_control_parse(struct time_control *control, const char *text, struct error *error)
{
    char packed[TIME_CONTROL_TEXT_SIZE] = "";
    size_t length = 0;
    const char *at = text;
    for (; *at && length + 1 < sizeof packed; at++)
        if (*at != ' ')
            packed[length++] = *at;
    *control = (struct time_control){0};
    if (!*at && (strcasecmp(packed, "none") == 0 || read_parts(control, packed)))
        return true;
    return error_set(error,
                     "clock must be seconds and an increment, as in \"10+0.1\", or moves in so "
                     "many seconds, as in \"40/60\", or \"none\"; not \"%s\"",
                     text);
}

const char *time_control_text(const struct time_control *control, char out[TIME_CONTROL_TEXT_SIZE])
{
    int length = control->moves ? sprintf(out, "%d/", control->moves) : 0;
    length += sprintf(out + length, "%.10g", control->seconds);
    if (control->increment > 0)
        sprintf(out + length, "+%.10g", control->increment);
    return out;
}

double time_control_at_start(const struct time_control *control)
{
    return control->seconds > 0 ? control->seconds : control->increment;
}

double time_control_after(const struct time_control *control, double left, int64_t made)
{
    bool ends_period = control->moves && made % control->moves == 0;
    return fmax(left, 0) + control->increment + (ends_period ? control->seconds : 0);
}

struct seat_clock time_control_show(const struct time_control *control, double left, int64_t made)
{
    return (struct seat_clock){
        .is_set = time_control_is_set(control),
        .left = left,
        .increment = control->increment,
        .moves_to_go = control->moves ? control->moves - (int)(made % control->moves) : 0};
}

double seat_clock_share(struct seat_clock clock)
{
    bool is_near = clock.moves_to_go > 0 && clock.moves_to_go < MOVES_TO_PLAN_FOR;
    int moves = is_near ? clock.moves_to_go + 1 : MOVES_TO_PLAN_FOR;
    return fmin(clock.left / moves + clock.increment / 2, clock.left / 2);
}

/* The monotonic clock stands still while a machine sleeps, but runs while a job is suspended. That
 * shows as a gap between readings, which is then charged only the CPU time that it held. A job that
 * is frozen gets no signal, so the signal alone would not do. */
double move_timer_read(struct move_timer *timer)
{
    const double longest_gap = 0.1;
    double now = clock_now();
    double gap = now - timer->read_at;
    double cpu = clock_cpu();
    int resumptions = clock_resumptions();
    if (gap > longest_gap && (timer->is_regular || resumptions != timer->resumptions))
        gap = fmin(gap, cpu - timer->cpu_at);
    timer->seconds += gap;
    timer->read_at = now;
    timer->cpu_at = cpu;
    timer->resumptions = resumptions;
    return timer->seconds;
}

static bool pulse(void *context)
{
    struct move_timer *timer = context;
    timer->budget.expired |= move_timer_read(timer) >= timer->allowed;
    timer->is_regular = true;
    return budget_poll(timer->outer);
}

void move_timer_start(struct move_timer *timer, struct budget *outer, double allowed,
                      bool is_regular)
{
    *timer = (struct move_timer){.budget = {pulse, timer, .stopped = outer->stopped},
                                 .outer = outer,
                                 .allowed = allowed,
                                 .resumptions = clock_resumptions(),
                                 .is_regular = is_regular};
    budget_start(&timer->budget, 0);
    timer->cpu_at = clock_cpu();
    timer->read_at = timer->budget.polled_at = clock_now();
}
