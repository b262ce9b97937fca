/* OUTPUT.lock keeps a second run off an output, and carries a running one's state to its supervisor
 * and to `marathon status`. It exists only while a run does, or after one was killed.
 *
 * Where the file system has no locks, or only within a host, the owner is judged by whether its
 * process lives or, from another host, by whether its state still changes. */
#ifndef MARATHON_RESULTS_STORE_LOCK_H
#define MARATHON_RESULTS_STORE_LOCK_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { LOCK_HOST_SIZE = 72, LOCK_MAX_STATE = 12 * 1024 };

struct lock_owner {
    char host[LOCK_HOST_SIZE];
    int64_t process;
    uint64_t token; /* tells this run's master from one that is left over */
};

/* A zeroed one is not held. */
struct lock {
    char *path;
    int descriptor;
    struct lock_owner owner;
    bool is_owner;
    bool was_abandoned; /* the run before this one was killed */
};

/* Makes this process the run's owner. It waits a few seconds for a run that is dying. */
bool lock_take(struct lock *lock, const char *output, struct error *error);

/* For a master whose supervisor is the owner. */
bool lock_join(struct lock *lock, const char *output, uint64_t token, struct error *error);

/* For looking on. False if no run is going on. */
bool lock_watch(struct lock *lock, const char *output);

/* Fails, naming which, if the lock, the output or their folder is no longer where it was. */
bool lock_check(const struct lock *lock, const char *output, struct error *error);

/* The owner also removes the file. */
void lock_release(struct lock *lock);

/* The state is written in place, so a full disk does not stop it. False if there is none to read,
 * or it was caught half written. */
void lock_put_state(const struct lock *lock, const void *state, size_t size);
bool lock_get_state(const struct lock *lock, void *state, size_t size);

/* From a supervisor to its master. To wrap up is to stop without losing any play. */
enum lock_request { REQUEST_NONE, REQUEST_STOP, REQUEST_WRAP_UP };
void lock_put_request(const struct lock *lock, enum lock_request request);
enum lock_request lock_get_request(const struct lock *lock);

#endif
