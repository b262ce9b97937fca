/* Plays plans into a results file, however it was started.
 *
 * Started alone, this process is a supervisor outside MPI. It starts mpirun, and when the launch
 * dies or falls silent it ends what is left and launches again, since Open MPI cannot be trusted to
 * outlive a rank. It judges by the stored results, never by mpirun's exit code. Started by mpirun
 * or srun, the first task is the master and the others hold workers. */
#ifndef MARATHON_MPI_RUN_H
#define MARATHON_MPI_RUN_H

#include "mpi/launch/supervise.h"
#include "mpi/link/transport.h"
#include "mpi/master/session.h"

enum { WORKERS_DEFAULT = -1, USUAL_PATIENCE = 20, USUAL_MOVE_LIMIT = 600 };

struct run_options {
    const char *output;   /* NULL: a temporary file */
    const char *hosts;    /* a host file, or NULL */
    int workers;          /* 0 plays in this process */
    double seconds;       /* to play for, or 0 */
    int workers_per_rank; /* under the user's own mpirun or srun; 0 if it is not given */
    double patience;
    double move_limit; /* 0 if it is not given */
    bool fresh;
    bool quiet;
};

struct run {
    struct run_options options;
    struct registry *registry;
    char *output, *scratch;
    struct lock lock;
    struct hosts hosts;
    struct failed_starts failed_starts;
    struct transport transport; /* of size 0 unless a launcher started several tasks */
    struct progress_bar bar;
    double deadline;
    bool is_broken;
    bool has_output;  /* of its own, so that --fresh has done its work */
    bool was_stopped; /* by a signal or the time limit; no later play begins */
};

/* Call it before reading any input, and close the run even after a failure. */
bool run_open(struct run *run, struct registry *registry, struct run_options options,
              struct error *error);

/* A worker rank serves until the master closes its run, and does nothing else. */
bool run_is_worker(const struct run *run);
bool run_serve(struct run *run, struct error *error);

/* `store` holds a plan. Joins it with what the output holds, plays what is missing, and leaves the
 * results in the store and in the output. It may be called again, with a grown plan. */
bool run_play(struct run *run, struct store *store, struct error *error);

/* "the same command", for advice on how to go on; with --fresh, that would begin again. */
const char *run_same_command(const struct run *run);

/* A launch whose workers no longer answer is ended with `exit_code`. */
void run_close(struct run *run, int exit_code);

#endif
