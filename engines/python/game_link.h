/* One variant of a game in Python, as a process calls it. python/marathon/_game_adapter.py is the
 * other half. */
#ifndef MARATHON_ENGINES_PYTHON_GAME_LINK_H
#define MARATHON_ENGINES_PYTHON_GAME_LINK_H

#include "engines/api/game.h"
#include "engines/python/python_file.h"
#include "engines/python/step_watch.h"

#include <jansson.h>

#define GAME_ROLE "_game_adapter"

struct game_link {
    const struct python_file *file;
    const struct variant *variant;
    json_t *facts; /* as _steps.py describes them */
    size_t record_size;
    bool is_here;
    int python, object;
    struct step_code fastest[STEP_COUNT], plain[STEP_COUNT]; /* no function if there is none */
};

struct step_call {
    enum python_step_name step;
    int64_t argument;
};

/* Compiles the game, or finds it in the cache. If it must run as plain Python, the standard error
 * is told why, once in a run. Close the link even if this fails. */
bool game_link_open(struct game_link *link, const struct variant *variant, struct error *error);
void game_link_close(struct game_link *link);

/* The name of a step in the contract, and how many bytes its `out` has. */
const char *step_name(enum python_step_name step);
size_t step_out_size(const struct game_link *link, enum python_step_name step);

/* A result of STEP_FAILED or less is a failure, after which `record` may hold anything. */
int64_t game_link_call(struct game_link *link, struct step_call call, void *record, void *out);
int64_t game_link_call_plain(struct game_link *link, struct step_call call, void *record,
                             void *out);

/* Makes a call that has failed again, as plain Python, and says where and why it fails. */
void game_link_explain(struct game_link *link, struct step_call call, const void *record,
                       const struct rng *rng, struct error *error);

#endif
