#include "tourney/backlog.h"

#include "base/memory.h"

#include <stdlib.h>

/* Adds a span after `before`, or as the only one. */
static struct span *insert(struct backlog *backlog, struct span *before, struct span fresh)
{
    struct span *span = memory_alloc(1, sizeof *span);
    struct span **link = before ? &before->next : &backlog->oldest;
    *span = fresh;
    span->next = *link;
    *link = span;
    if (!span->next)
        backlog->newest = span;
    backlog->span_count++;
    backlog->open_spans += span->state == SPAN_OPEN;
    return span;
}

static struct span *append(struct backlog *backlog, int64_t count, enum span_state state)
{
    struct span fresh = {.first = backlog->frontier, .count = count, .state = state};
    backlog->frontier += count;
    return insert(backlog, backlog->newest, fresh);
}

/* Shortens a span to `count` trials, and leaves the rest open behind it. */
static void split(struct backlog *backlog, struct span *span, int64_t count)
{
    if (count < span->count)
        insert(backlog, span,
               (struct span){.first = span->first + count, .count = span->count - count});
    span->count = count;
}

static void drop_oldest(struct backlog *backlog)
{
    struct span *span = backlog->oldest;
    backlog->oldest = span->next;
    if (!span->next)
        backlog->newest = NULL;
    backlog->span_count--;
    free(span);
}

static void drop_finished(struct backlog *backlog)
{
    while (backlog->oldest && backlog->oldest->state == SPAN_FINISHED)
        drop_oldest(backlog);
}

void backlog_aim(struct backlog *backlog, int64_t first, int64_t limit)
{
    if (first > backlog->frontier)
        backlog->frontier = first;
    backlog->limit = limit;
}

void backlog_skip(struct backlog *backlog, int64_t first, int64_t count)
{
    if (first > backlog->frontier)
        append(backlog, first - backlog->frontier, SPAN_OPEN);
    append(backlog, count, SPAN_FINISHED);
    drop_finished(backlog);
}

static struct span *first_open(const struct backlog *backlog)
{
    struct span *span = backlog->open_spans ? backlog->oldest : NULL;
    while (span && span->state != SPAN_OPEN)
        span = span->next;
    return span;
}

struct span backlog_peek(const struct backlog *backlog, int window)
{
    const struct span *open = first_open(backlog);
    int64_t first = open ? open->first : backlog->frontier;
    int64_t end =
        open && first + open->count < backlog->limit ? first + open->count : backlog->limit;
    if (first >= end || (!open && backlog->span_count >= window))
        return (struct span){.first = first};
    return (struct span){.first = first, .count = end - first};
}

struct span *backlog_lease(struct backlog *backlog, int64_t first, int64_t count)
{
    if (first == backlog->frontier)
        return append(backlog, count, SPAN_LEASED);
    struct span *span = first_open(backlog);
    split(backlog, span, count);
    span->state = SPAN_LEASED;
    backlog->open_spans--;
    return span;
}

void backlog_settle(struct backlog *backlog, struct span *span, int64_t finished)
{
    if (finished == 0) {
        span->state = SPAN_OPEN;
        backlog->open_spans++;
        return;
    }
    split(backlog, span, finished);
    span->state = SPAN_FINISHED;
    drop_finished(backlog);
}

void backlog_free(struct backlog *backlog)
{
    while (backlog->oldest)
        drop_oldest(backlog);
    *backlog = (struct backlog){0};
}
