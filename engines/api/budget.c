#include "engines/api/budget.h"

#include "base/clock.h"

static const double poll_interval = 1e-3;

enum { FIRST_STRIDE = 16, LONGEST_STRIDE = 1 << 16 };

void budget_start(struct budget *budget, double ms)
{
    bool timed = ms > 0;
    budget->expired = false;
    budget->cpu_deadline = timed ? clock_cpu() + ms / 1000 : 0;
    budget->interval = timed && ms < 50 ? ms / 50000 : poll_interval;
    budget->stride = timed ? 1 : FIRST_STRIDE;
    budget->countdown = budget->stopped ? 0 : budget->stride;
}

bool budget_poll(struct budget *budget)
{
    if (budget->stopped || budget->expired)
        return false;
    /* The stride follows the cost of a unit of work, so that polls come at a steady pace. */
    double now = clock_now();
    double elapsed = now - budget->polled_at;
    budget->polled_at = now;
    if (elapsed < budget->interval / 2 && budget->stride < LONGEST_STRIDE)
        budget->stride = 2 * budget->stride + 1;
    else if (elapsed > 2 * budget->interval)
        budget->stride /= 2;
    budget->stopped = budget->pulse && !budget->pulse(budget->context);
    budget->expired |= budget->cpu_deadline > 0 && clock_cpu() >= budget->cpu_deadline;
    bool go_on = !budget->stopped && !budget->expired;
    budget->countdown = go_on ? budget->stride : 0;
    return go_on;
}
