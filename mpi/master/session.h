/* All that a master does besides talking to workers: it holds the stored results and the journal,
 * keeps the file fresh, publishes its state, and decides when play ends. The MPI master and the
 * one-process runner are thin loops around it. */
#ifndef MARATHON_MPI_MASTER_SESSION_H
#define MARATHON_MPI_MASTER_SESSION_H

#include "mpi/link/setup.h"
#include "mpi/master/dispatch.h"
#include "mpi/master/exporter.h"
#include "mpi/master/status.h"

/* One launch's play of what a results file still lacks. */
struct play {
    const char *path;
    const struct lock *lock;
    struct registry *registry;
    double deadline; /* by clock_now, or 0 */
    struct limits limits;
    const struct plugin_file *plugins; /* with copies of the builds that the run began with */
    int plugin_count;
    int workers; /* to deal among the ranks by what they offer, or 0 to take all that they offer */
    bool is_supervised;
    struct progress_bar *bar;
    struct run_status status; /* its phase says how the play ended */
};

struct master_session {
    struct play *play;
    struct store store;
    struct journal journal;
    struct dispatcher dispatcher;
    struct exporter exporter;
    bool is_wrapping_up; /* no more orders are given, and play stops once all are answered */
    double started_at, check_at, publish_at, survey_at, sync_at;
};

/* The ranks that hold workers or, for one process, that process. */
struct roll {
    struct hello *ranks; /* each with the workers that it holds */
    int count;
    struct worker_share *shares; /* by rank; filled by master_session_open */
};

/* Workers are numbered from 0, through the ranks in turn. `processes` is recorded as the launch's
 * ranks. Close the session even after a failure, which has ended the play. */
bool master_session_open(struct master_session *session, struct play *play, struct roll roll,
                         int processes);

/* Does what is due; call it often. False once no more orders should be played. */
bool master_session_tend(struct master_session *session);

/* Syncs the journal, and publishes how the play ended. */
void master_session_close(struct master_session *session);

/* Ends the play, unless it has ended already. A failure overrides any other end. */
void play_end(struct play *play, enum phase phase);

/* Ends the play if a stop has been asked for, and says whether it has ended. */
bool play_check_stop(struct play *play);

/* Shows the supervisor and `marathon status` that the master lives. */
void play_publish(struct play *play);

#endif
