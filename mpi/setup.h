/* What a worker is sent before its first order, so that it needs no shared file system. */
#ifndef MARATHON_MPI_SETUP_H
#define MARATHON_MPI_SETUP_H

#include "mpi/director.h"

struct setup {
    struct settings settings;
    double patience;
    bool is_guarded;
};

void setup_put(struct bytes *out, const struct store *store, const struct play *play);

/* Adds the inputs to the registry, and loads this host's copy of each plugin. */
bool setup_take(struct reader *in, struct setup *setup, struct registry *registry,
                struct error *error);

#endif
