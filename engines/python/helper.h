/* Python for any process. One that does not run under it, such as the supervisor, keeps a child
 * that does: its helper. Each call then costs a message, which is fine for planning. */
#ifndef MARATHON_ENGINES_PYTHON_HELPER_H
#define MARATHON_ENGINES_PYTHON_HELPER_H

#include "engines/api/game.h"
#include "engines/python/step_watch.h"

#include <stddef.h>

/* Sees that there is a Python to call: this process's, or else after python_allow_restart by
 * starting again, or else a helper. Returns 0 on failure. Objects and addresses are those of one
 * Python, and are gone when this returns another number. */
int python_reach(struct error *error);

/* Whether the Python of that number is still there. */
bool python_is_reached(int number);

/* As python_ask, after python_reach. */
const char *python_request(int object, const char *method, const char *request,
                           struct error *error);

struct step_request {
    struct step_code code;
    int64_t argument;
    size_t state_size, out_size;
};

/* As step_watch_call, in the helper. STEP_FAILED if that has gone. */
int64_t helper_call_step(struct step_request request, void *state, void *out);

/* Has the helper do all of tags_in_play, whose thousands of calls would slow a sweep's plan. False
 * unless it is the helper that runs this variant's steps. */
bool helper_find_tags(const struct variant *variant, uint32_t *tags);

/* Whether a request to stop has cut a call short. What failed since then is not the file's fault.
 */
bool helper_was_stopped(void);

/* Ends the helper, if there is one, until it is needed again. */
void helper_dismiss(void);

/* Its life. */
void helper_serve(void);

#endif
