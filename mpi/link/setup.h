/* What a worker is sent before its first order, so that it needs no shared file system. */
#ifndef MARATHON_MPI_LINK_SETUP_H
#define MARATHON_MPI_LINK_SETUP_H

#include "results/store/store.h"

struct setup {
    struct settings settings;
    double patience;
    bool is_guarded;
};

void setup_put(struct bytes *out, const struct store *store, const struct setup *setup);

/* Adds the inputs to the registry, and loads this host's copy of each plugin. */
bool setup_take(struct reader *in, struct setup *setup, struct registry *registry,
                struct error *error);

/* What must be equal on every host: the version, and the revision of all that is built in. Release
 * it with free(). */
char *build_describe(const struct registry *registry);

#endif
