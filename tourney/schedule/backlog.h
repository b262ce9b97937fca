/* One match's trials as the schedule sees them: which are leased, which are finished, and which are
 * still to hand out. Its memory grows with the batches under way, not with the trials. */
#ifndef MARATHON_TOURNEY_SCHEDULE_BACKLOG_H
#define MARATHON_TOURNEY_SCHEDULE_BACKLOG_H

#include <stdbool.h>
#include <stdint.h>

enum entry_state { ENTRY_OPEN, ENTRY_LEASED, ENTRY_FINISHED };

struct backlog_entry {
    struct backlog_entry *next;
    int64_t first, count;
    enum entry_state state;
};

/* A zeroed one has nothing to play. */
struct backlog {
    /* They cover the trials from the first unfinished one to `frontier`. */
    struct backlog_entry *oldest, *newest;
    struct backlog_entry *first_open; /* or NULL */
    int entry_count, open_entries;
    int64_t frontier; /* no trial from here on has been handed out */
    int64_t limit;
};

/* Goes on to the trials from `first` up to `limit`, or only lowers the limit. The entries before
 * `first` are all finished. */
void backlog_aim(struct backlog *backlog, int64_t first, int64_t limit);

/* Notes trials, at or after the frontier, that were finished in an earlier run. */
void backlog_skip(struct backlog *backlog, int64_t first, int64_t count);

/* The earliest trials that may be handed out, as an open entry that is not yet leased. Its count is
 * 0 if there are none, or if `window` entries are under way and these would make another. */
struct backlog_entry backlog_peek(const struct backlog *backlog, int window);

/* Leases the first `count` trials of what backlog_peek gave. */
struct backlog_entry *backlog_lease(struct backlog *backlog, int64_t first, int64_t count);

/* Ends a lease whose first `finished` trials were played. The rest are open again. */
void backlog_settle(struct backlog *backlog, struct backlog_entry *entry, int64_t finished);

void backlog_free(struct backlog *backlog);

#endif
