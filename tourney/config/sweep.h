/* The parameters that a group of a config gives to a game or an algorithm, and the combinations
 * that they sweep. Combinations are counted without being made. */
#ifndef MARATHON_TOURNEY_CONFIG_SWEEP_H
#define MARATHON_TOURNEY_CONFIG_SWEEP_H

#include "engines/catalog/recipe.h"
#include "tourney/config/range.h"

/* One parameter, with one value or many. */
struct sweep_axis {
    const struct node *node; /* named for the parameter */
    const char *fixed;       /* its one value; NULL for an array or a range */
    struct range range;
    int64_t count;
    int leader; /* the first of the axes that move in step with it */
};

struct sweep {
    struct sweep_axis *axes;
    int axis_count;
    double size; /* the number of combinations, which may be past any integer */
};

struct sweep_request {
    const struct about *about;
    const char *const *reserved; /* the settings that are no parameters, followed by NULL */
    const char *folder;          /* to which a `glob` is relative, or NULL */
};

/* Checks names and values as far as they are declared without a file. Reads `together` too. */
bool sweep_read(struct sweep *sweep, struct pool *pool, const struct node *group,
                struct sweep_request request, struct error *error);

/* Sets the values of a combination. The parameter that was written last changes fastest. */
bool sweep_apply(const struct sweep *sweep, int64_t combination, struct spec *spec,
                 struct error *error);

#endif
