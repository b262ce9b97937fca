/* One match's trials as the schedule sees them: which are leased, which are finished, and which are
 * still to hand out. Its memory grows with the batches under way, not with the trials. */
#ifndef MARATHON_TOURNEY_BACKLOG_H
#define MARATHON_TOURNEY_BACKLOG_H

#include <stdbool.h>
#include <stdint.h>

enum span_state { SPAN_OPEN, SPAN_LEASED, SPAN_FINISHED };

struct span {
    struct span *next;
    int64_t first, count;
    enum span_state state;
};

/* A zeroed one has nothing to play. */
struct backlog {
    struct span *oldest, *newest; /* cover the trials from the first unfinished one to `frontier` */
    int span_count, open_spans;
    int64_t frontier; /* no trial from here on has been handed out */
    int64_t limit;
};

/* Goes on to the trials from `first` up to `limit`, or only lowers the limit. The spans before
 * `first` are all finished. */
void backlog_aim(struct backlog *backlog, int64_t first, int64_t limit);

/* Notes trials, at or after the frontier, that were finished in an earlier run. */
void backlog_skip(struct backlog *backlog, int64_t first, int64_t count);

/* The earliest trials that may be handed out, as an open span that is not yet leased. Its count is
 * 0 if there are none, or if `window` spans are under way and these would make another. */
struct span backlog_peek(const struct backlog *backlog, int window);

/* Leases the first `count` trials of what backlog_peek gave. */
struct span *backlog_lease(struct backlog *backlog, int64_t first, int64_t count);

/* Ends a lease whose first `finished` trials were played. The rest are open again. */
void backlog_settle(struct backlog *backlog, struct span *span, int64_t finished);

void backlog_free(struct backlog *backlog);

#endif
