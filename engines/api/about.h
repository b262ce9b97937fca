/* What a game and an algorithm both declare: a name, parameters and measures. */
#ifndef MARATHON_ENGINES_API_ABOUT_H
#define MARATHON_ENGINES_API_ABOUT_H

#include "base/param.h"

enum { MAX_OWN_MEASURES = 16 };

/* A number taken from every trial. Its mean becomes a column of /matches: NAME_mean or, if it is
 * per seat, NAME_a and NAME_b. An algorithm's measures are always per seat. */
struct measure {
    const char *name;
    const char *help;
    bool per_seat;
};

struct about {
    const char *name; /* in lower case */
    const char *help; /* one line */
    int revision;     /* from 1; raised whenever the same seed would play differently */

    const struct param *params;
    int param_count;
    size_t options_size; /* of the struct that the parameters fill */

    const struct measure *measures;
    int measure_count;

    /* Optional. Adds to `table` the parameters that a file declares, with their names in `pool`.
     * `options` holds the values of the fixed ones. */
    bool (*declare)(const void *options, struct param_table *table, struct pool *pool,
                    struct error *error);

    /* Optional. Runs once, where the user's files are, and adds to a checked spec whatever else
     * decides play: a default input, or the hash of a program. Paths are relative to `folder`, or
     * to the current folder if that is NULL. */
    bool (*prepare)(struct spec *spec, struct inputs *inputs, const char *folder,
                    struct error *error);
};

#define ABOUT_PARAMS(options_type, array) \
    .params = (array), .param_count = COUNT_OF(array), .options_size = sizeof(options_type)

#endif
