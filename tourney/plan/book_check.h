/* A plan checks only the start of a long book. The rest is checked once for each variant. */
#ifndef MARATHON_TOURNEY_PLAN_BOOK_CHECK_H
#define MARATHON_TOURNEY_PLAN_BOOK_CHECK_H

#include "tourney/model/experiment.h"

/* For each variant of the plan that `stored`, which has the same book or is empty, does not name.
 */
bool plan_check_whole_book(const struct experiment *plan, const struct experiment *stored,
                           const struct registry *registry, struct error *error);

#endif
