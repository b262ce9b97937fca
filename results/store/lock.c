#include "results/store/lock.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/rng.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the owner and the master write lies in different pages, for the sake of NFS. */
enum {
    OWNER_OFFSET = 0,
    STOP_OFFSET = 512,
    CHECKSUM_OFFSET = 4096,
    STATE_OFFSET = CHECKSUM_OFFSET + sizeof(uint64_t),
    FILE_SIZE = STATE_OFFSET + LOCK_MAX_STATE,
};

/* The master holds a byte of its own, since it may outlive its supervisor for a moment. */
enum lock_byte { OWNER_BYTE, MASTER_BYTE };
enum lock_answer { LOCK_GRANTED, LOCK_BUSY, LOCK_UNSUPPORTED };

static const double owner_wait = 3;
static const double master_wait = 15;
static const double remote_watch = 5;

static enum lock_answer lock_byte(int descriptor, enum lock_byte byte, short type, double wait)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    for (double deadline = clock_now() + wait;; clock_sleep(0.05)) {
        if (fcntl(descriptor, F_OFD_SETLK, &range) == 0)
            return LOCK_GRANTED;
        if (errno != EAGAIN && errno != EACCES && errno != EINTR)
            return LOCK_UNSUPPORTED;
        if (clock_now() >= deadline)
            return LOCK_BUSY;
    }
}

/* Opens the file anew, since that is what makes NFS fetch what another host wrote. */
static bool read_fresh(const struct lock *lock, void *data, size_t size, off_t offset)
{
    int descriptor = open(lock->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool whole = pread(descriptor, data, size, offset) == (ssize_t)size;
    close(descriptor);
    return whole;
}

static bool write_fresh(const struct lock *lock, const void *data, size_t size, off_t offset)
{
    int descriptor = open(lock->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t written = pwrite(descriptor, data, size, offset);
    if (written >= 0 && written < (ssize_t)size)
        errno = ENOSPC;
    return close(descriptor) == 0 && written == (ssize_t)size;
}

static void read_owner(struct lock *lock)
{
    if (!read_fresh(lock, &lock->owner, sizeof lock->owner, OWNER_OFFSET))
        lock->owner = (struct lock_owner){0};
    lock->owner.host[LOCK_HOST_SIZE - 1] = '\0';
}

static struct lock_owner this_process(void)
{
    struct lock_owner owner = {.process = getpid()};
    gethostname(owner.host, sizeof owner.host - 1);
    double now = clock_now();
    owner.token = hash_bytes(hash_text((uint64_t)owner.process, owner.host), &now, sizeof now) >> 2;
    return owner;
}

static bool owner_is_elsewhere(const struct lock *lock)
{
    return lock->owner.process && strcmp(lock->owner.host, this_process().host) != 0;
}

static bool owner_process_lives(const struct lock *lock)
{
    char path[64];
    char state = 'Z';
    snprintf(path, sizeof path, "/proc/%lld/stat", (long long)lock->owner.process);
    FILE *file = lock->owner.process != getpid() ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool is_marathon = fscanf(file, "%*d (marathon) %c", &state) == 1;
    fclose(file);
    return is_marathon && state != 'Z';
}

static bool state_changes(const struct lock *lock)
{
    uint64_t before = 0;
    uint64_t now = 0;
    read_fresh(lock, &before, sizeof before, CHECKSUM_OFFSET);
    for (double deadline = clock_now() + remote_watch; clock_now() < deadline; clock_sleep(0.2))
        if (read_fresh(lock, &now, sizeof now, CHECKSUM_OFFSET) && now != before)
            return true;
    return false;
}

static bool owner_is_alive(const struct lock *lock, bool locks_work)
{
    if (owner_is_elsewhere(lock))
        return state_changes(lock);
    return !locks_work && owner_process_lives(lock);
}

static bool open_file(struct lock *lock, const char *output, int flags)
{
    *lock = (struct lock){.path = memory_format("%s.lock", output)};
    lock->descriptor = open(lock->path, flags | O_CLOEXEC, 0666);
    return lock->descriptor >= 0;
}

/* An owner that ends removes the file, so a lock that was waited for may be on a removed one. */
static bool is_current(const struct lock *lock)
{
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

static bool refuse(struct lock *lock, const char *output, struct error *error)
{
    error_set(error,
              "%s is in use by another run (process %lld on %s); see marathon status, or choose "
              "another output with -o",
              output, (long long)lock->owner.process, lock->owner.host);
    lock_release(lock);
    return false;
}

static bool cannot_write(struct lock *lock, const char *output, struct error *error)
{
    bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    error_set(error, "cannot write %s: %s", output, strerror(errno));
    error->bad_input = !is_full;
    lock_release(lock);
    return false;
}

static bool become_owner(struct lock *lock, bool locks_work, const char *output,
                         struct error *error)
{
    char content[FILE_SIZE] = {0};
    struct lock_owner self = this_process();
    lock->was_abandoned = lock->owner.process != 0;
    lock->is_owner = true;
    memcpy(content + OWNER_OFFSET, &self, sizeof self);
    if (!write_fresh(lock, content, sizeof content, 0))
        return cannot_write(lock, output, error);
    if (!locks_work)
        clock_sleep(0.2); /* of two that start together, the last to write goes on */
    read_owner(lock);
    lock->is_owner = lock->owner.token == self.token;
    if (!lock->is_owner)
        return refuse(lock, output, error);
    if (lock_byte(lock->descriptor, MASTER_BYTE, F_WRLCK, master_wait) == LOCK_BUSY) {
        lock->is_owner = false;
        lock_release(lock);
        return error_set(error, "%s is still in use by the master of a run that was killed",
                         output);
    }
    lock_byte(lock->descriptor, MASTER_BYTE, F_UNLCK, 0);
    if (!locks_work && lock->was_abandoned)
        clock_sleep(owner_wait); /* such a master cannot be waited for, but ends within this */
    return true;
}

bool lock_take(struct lock *lock, const char *output, struct error *error)
{
    for (;; lock_release(lock)) {
        if (!open_file(lock, output, O_RDWR | O_CREAT))
            return cannot_write(lock, output, error);
        read_owner(lock);
        enum lock_answer answer = lock_byte(lock->descriptor, OWNER_BYTE, F_WRLCK, owner_wait);
        if (answer == LOCK_BUSY)
            return refuse(lock, output, error);
        if (!is_current(lock))
            continue;
        if (owner_is_alive(lock, answer == LOCK_GRANTED))
            return refuse(lock, output, error);
        return become_owner(lock, answer == LOCK_GRANTED, output, error);
    }
}

bool lock_join(struct lock *lock, const char *output, uint64_t token, struct error *error)
{
    bool joined = open_file(lock, output, O_RDWR) &&
                  lock_byte(lock->descriptor, MASTER_BYTE, F_WRLCK, master_wait) != LOCK_BUSY;
    read_owner(lock);
    if (joined && lock->owner.token == token)
        return true;
    lock_release(lock);
    return error_fail(error, "the master cannot take up %s", output);
}

bool lock_watch(struct lock *lock, const char *output)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 2};
    if (open_file(lock, output, O_RDONLY)) {
        read_owner(lock);
        bool locks_work = fcntl(lock->descriptor, F_OFD_GETLK, &range) == 0;
        if ((locks_work && range.l_type != F_UNLCK) || owner_is_alive(lock, locks_work))
            return true;
    }
    lock_release(lock);
    return false;
}

bool lock_check(const struct lock *lock, const char *output, struct error *error)
{
    if (is_current(lock))
        return file_exists(output) ||
               error_fail(error, "%s was moved or removed during the run", output);
    char *folder = path_folder(output);
    if (file_exists(folder))
        error_fail(error, "%s was removed during the run, so another might write to %s", lock->path,
                   output);
    else
        error_fail(error, "the folder %s was moved or removed during the run", folder);
    free(folder);
    return false;
}

void lock_release(struct lock *lock)
{
    if (!lock->path)
        return;
    if (lock->is_owner && is_current(lock))
        unlink(lock->path);
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    free(lock->path);
    *lock = (struct lock){0};
}

void lock_put_state(const struct lock *lock, const void *state, size_t size)
{
    char record[sizeof(uint64_t) + LOCK_MAX_STATE];
    uint64_t checksum = hash_bytes(1, state, size);
    memcpy(record, &checksum, sizeof checksum);
    memcpy(record + sizeof checksum, state, size);
    write_fresh(lock, record, sizeof checksum + size, CHECKSUM_OFFSET);
}

bool lock_get_state(const struct lock *lock, void *state, size_t size)
{
    char record[sizeof(uint64_t) + LOCK_MAX_STATE];
    uint64_t checksum = 0;
    if (!read_fresh(lock, record, sizeof checksum + size, CHECKSUM_OFFSET))
        return false;
    memcpy(&checksum, record, sizeof checksum);
    if (checksum != hash_bytes(1, record + sizeof checksum, size))
        return false;
    memcpy(state, record + sizeof checksum, size);
    return true;
}

void lock_put_request(const struct lock *lock, enum lock_request request)
{
    char byte = (char)request;
    write_fresh(lock, &byte, 1, STOP_OFFSET);
}

enum lock_request lock_get_request(const struct lock *lock)
{
    char requested = 0;
    return read_fresh(lock, &requested, 1, STOP_OFFSET) ? (enum lock_request)requested
                                                        : REQUEST_NONE;
}
