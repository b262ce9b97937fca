/* One player's way through one set of problems. The clock and the verdicts are kept here, not in
 * the page. Each call answers a request, as a handler of apps/web/server.h does. */
#ifndef MARATHON_APPS_TSPIN_TRAINER_SITTING_H
#define MARATHON_APPS_TSPIN_TRAINER_SITTING_H

#include "apps/tspin/trainer/deck.h"

struct sitting;

/* A mode's name, its number of problems and its time limit, which is null if there is none. */
json_t *mode_to_json(const struct trainer_settings *settings, enum mode mode);

/* Reads "mode", "goal" and "steps". NULL on failure. */
struct sitting *sitting_open(struct desk *desk, const struct visit *visit, const json_t *request,
                             struct error *error);

/* Accepts NULL. */
void sitting_close(struct sitting *sitting);

/* Shows the next problem and starts its clock, or says that the set is done. */
json_t *sitting_next(struct sitting *sitting, const json_t *request, struct error *error);

/* The current problem as it stands, for a page that was reloaded. Its clock has run on. */
json_t *sitting_resume(struct sitting *sitting, const json_t *request, struct error *error);

/* Sets an ended problem again, except in a test. Only its first attempt counts. */
json_t *sitting_retry(struct sitting *sitting, const json_t *request, struct error *error);

/* Fixes the current piece at the request's "placement". The last piece ends the attempt. */
json_t *sitting_place(struct sitting *sitting, const json_t *request, struct error *error);

/* Ends the attempt unsolved: as a timeout if its time is up. */
json_t *sitting_give_up(struct sitting *sitting, const json_t *request, struct error *error);

/* Shows the answer, except in a test. That ends an attempt that is still open. */
json_t *sitting_answer(struct sitting *sitting, const json_t *request, struct error *error);

/* Saves "interest", "difficulty" or both, of an ended attempt, in place of earlier ones. */
json_t *sitting_rate(struct sitting *sitting, const json_t *request, struct error *error);

#endif
