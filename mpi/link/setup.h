/* What the master and a worker rank exchange before the first order. The rank is sent all that its
 * workers need, so that no file system need be shared. */
#ifndef MARATHON_MPI_LINK_SETUP_H
#define MARATHON_MPI_LINK_SETUP_H

#include "base/process.h"
#include "results/store/store.h"

/* A rank's answer to the master's call. */
struct hello {
    const char *host;
    const char *build;   /* see build_describe */
    int workers;         /* that it offers */
    const char *machine; /* its processor, in words */
};

void hello_put(struct bytes *out, struct hello hello);

/* The texts are copied into `pool`. */
struct hello hello_take(struct reader *in, struct pool *pool);

/* The workers that a rank is to hold, among those of its host. */
struct worker_share {
    int count;
    int first; /* the number of the first on the host, from 0 */
    int on_host;
};

void worker_share_put(struct bytes *out, struct worker_share share);
struct worker_share worker_share_take(struct reader *in);

/* In seconds. */
struct limits {
    double patience;   /* after which a process that is stopped or cut off counts as lost */
    double move_limit; /* after which a worker that runs but never polls does */
};

/* `copies` are plugins that may have a copy, which is sent instead of the stored path's content. */
bool setup_put(struct bytes *out, const struct store *store, struct limits limits,
               const struct plugin_file *copies, int copy_count, struct error *error);

/* A rank's part. What its workers share is in files in memory, which they inherit. */
struct setup {
    struct limits limits;
    struct words python; /* a worker's command, if it must run under Python */
    struct bytes for_workers;
    int *files;
    int file_count;
};

/* Close it even after a failure. */
bool setup_open(struct setup *setup, struct reader in, struct error *error);
void setup_close(struct setup *setup);

/* A worker's part: adds the inputs and the plugins to the registry. */
bool setup_apply(struct reader *for_workers, struct settings *settings, struct registry *registry,
                 struct error *error);

/* What must be equal on every host: the version, and the revision of all that is built in. Release
 * it with free(). */
char *build_describe(const struct registry *registry);

/* This host, as a line of a launch_record's `machines` has it after the name. Release it with
 * free(). */
char *machine_describe(void);

#endif
