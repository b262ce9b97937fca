/* All that a master does besides talking to workers: it holds the stored results and the journal,
 * keeps the file fresh, publishes its state, and decides when play ends. The MPI master and the
 * one-process runner are thin loops around it. */
#ifndef MARATHON_MPI_DIRECTOR_H
#define MARATHON_MPI_DIRECTOR_H

#include "mpi/foreman.h"
#include "mpi/refresh.h"
#include "mpi/snapshot.h"

/* One launch's play of what a results file still lacks. */
struct play {
    const char *path;
    const struct lock *lock;
    struct registry *registry;
    double deadline; /* by clock_now, or 0 */
    double patience; /* seconds of silence after which a process counts as lost */
    bool is_guarded;
    bool is_supervised;
    struct progress_bar *bar;
    struct snapshot snapshot; /* its phase says how the play ended */
};

struct director {
    struct play *play;
    struct store store;
    struct journal journal;
    struct foreman foreman;
    struct refresh refresh;
    double started_at, check_at, publish_at, survey_at, sync_at;
};

/* `hosts` names each worker's host or, if there is none, this process's. Close it even after a
 * failure, which has ended the play. */
bool director_open(struct director *director, struct play *play, const char *const *hosts,
                   int worker_count);

/* Does what is due; call it often. False once no more orders should be played. */
bool director_tend(struct director *director);

/* Syncs the journal, and publishes how the play ended. */
void director_close(struct director *director);

/* Ends the play, unless it has ended already. A failure overrides any other end. */
void play_end(struct play *play, enum phase phase);

/* Ends the play if a stop has been asked for, and says whether it has ended. */
bool play_check_stop(struct play *play);

/* Shows the supervisor and `marathon status` that the master lives. */
void play_publish(struct play *play);

#endif
