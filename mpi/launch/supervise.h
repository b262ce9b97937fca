/* One launch of mpirun, watched from outside MPI until it has ended and nothing of it is left. */
#ifndef MARATHON_MPI_LAUNCH_SUPERVISE_H
#define MARATHON_MPI_LAUNCH_SUPERVISE_H

#include "mpi/launch/hosts.h"
#include "mpi/master/session.h"

/* The launches in a row that did not start, up to the latest. A zeroed one has none. */
struct failed_starts {
    int count;
    int late; /* of those, the ones that ran out of time; each doubles the time for the next */
    struct bytes said; /* the most that MPI said in a retry; not yet shown */
};

/* The workers are those of the hosts that are not lost or, if there are none, `workers` here or in
 * the Slurm job. The play's status is the master's last, and says how it ended. If the launch
 * does not start, the hosts that Open MPI cannot use are marked. */
void launch_run(struct play *play, struct hosts *hosts, int workers, struct failed_starts *failed);

/* Prints what MPI said, and appends the likely remedy to `error`. */
void failed_starts_explain(const struct failed_starts *failed, struct error *error);

/* What a rank is told on its command line, besides its play. */
struct launch_part {
    uint64_t token; /* of the lock's owner */
    int workers;    /* that it offers; 0 for one on each CPU */
    const char
        *copies; /* the supervisor's copies of plugins, as "SHA256:DESCRIPTOR,..."; or NULL */
};

/* What each rank of that launch runs, and the remote daemon on each host. */
bool launch_serve(struct play *play, struct launch_part part);

#endif
