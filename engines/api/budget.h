/* The one thing that every search polls. It ends a search on the clock or on a request to stop,
 * and each poll tells the master that the worker is alive. Counted budgets (playouts, nodes) are
 * the search's own business. A zeroed budget never stops. */
#ifndef MARATHON_ENGINES_API_BUDGET_H
#define MARATHON_ENGINES_API_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

struct budget {
    /* Optional; called about once a millisecond. False asks for a stop. */
    bool (*pulse)(void *context);
    void *context;

    bool stopped; /* a stop was asked for; the move that is chosen will be thrown away */
    bool expired; /* this move's CPU time is used up */

    int64_t countdown, stride;
    double polled_at, interval, cpu_deadline;
};

/* Begins a move that may take `ms` of CPU time, or any time if that is 0. */
void budget_start(struct budget *budget, double ms);

/* Looks at the clock and the pulse now. For waits; searches use budget_spend. */
bool budget_poll(struct budget *budget);

/* Notes `work` units (nodes or playouts, of any steady cost). False once the search must end. */
static inline bool budget_spend(struct budget *budget, int64_t work)
{
    budget->countdown -= work;
    return budget->countdown > 0 || budget_poll(budget);
}

#endif
