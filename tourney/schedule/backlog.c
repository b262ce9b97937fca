#include "tourney/schedule/backlog.h"

#include "base/memory.h"

#include <stdlib.h>

static void note_open(struct backlog *backlog, struct backlog_entry *entry)
{
    backlog->open_entries++;
    if (!backlog->first_open || entry->first < backlog->first_open->first)
        backlog->first_open = entry;
}

/* Adds an entry after `before`, or as the only one. */
static struct backlog_entry *insert(struct backlog *backlog, struct backlog_entry *before,
                                    struct backlog_entry fresh)
{
    struct backlog_entry *entry = memory_alloc(1, sizeof *entry);
    struct backlog_entry **link = before ? &before->next : &backlog->oldest;
    *entry = fresh;
    entry->next = *link;
    *link = entry;
    if (!entry->next)
        backlog->newest = entry;
    backlog->entry_count++;
    if (entry->state == ENTRY_OPEN)
        note_open(backlog, entry);
    return entry;
}

static struct backlog_entry *append(struct backlog *backlog, int64_t count, enum entry_state state)
{
    struct backlog_entry fresh = {.first = backlog->frontier, .count = count, .state = state};
    backlog->frontier += count;
    return insert(backlog, backlog->newest, fresh);
}

/* Shortens an entry to `count` trials, and leaves the rest open behind it. */
static void split(struct backlog *backlog, struct backlog_entry *entry, int64_t count)
{
    if (count < entry->count)
        insert(
            backlog, entry,
            (struct backlog_entry){.first = entry->first + count, .count = entry->count - count});
    entry->count = count;
}

static void drop_oldest(struct backlog *backlog)
{
    struct backlog_entry *entry = backlog->oldest;
    backlog->oldest = entry->next;
    if (!entry->next)
        backlog->newest = NULL;
    backlog->entry_count--;
    free(entry);
}

static void drop_finished(struct backlog *backlog)
{
    while (backlog->oldest && backlog->oldest->state == ENTRY_FINISHED)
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
        append(backlog, first - backlog->frontier, ENTRY_OPEN);
    append(backlog, count, ENTRY_FINISHED);
    drop_finished(backlog);
}

struct backlog_entry backlog_peek(const struct backlog *backlog, int window)
{
    const struct backlog_entry *open = backlog->first_open;
    int64_t first = open ? open->first : backlog->frontier;
    int64_t end =
        open && first + open->count < backlog->limit ? first + open->count : backlog->limit;
    if (first >= end || (!open && backlog->entry_count >= window))
        return (struct backlog_entry){.first = first};
    return (struct backlog_entry){.first = first, .count = end - first};
}

struct backlog_entry *backlog_lease(struct backlog *backlog, int64_t first, int64_t count)
{
    if (first == backlog->frontier)
        return append(backlog, count, ENTRY_LEASED);
    struct backlog_entry *entry = backlog->first_open;
    split(backlog, entry, count);
    entry->state = ENTRY_LEASED;
    backlog->first_open = --backlog->open_entries > 0 ? entry : NULL;
    while (backlog->first_open && backlog->first_open->state != ENTRY_OPEN)
        backlog->first_open = backlog->first_open->next;
    return entry;
}

void backlog_settle(struct backlog *backlog, struct backlog_entry *entry, int64_t finished)
{
    if (finished == 0) {
        entry->state = ENTRY_OPEN;
        note_open(backlog, entry);
        return;
    }
    split(backlog, entry, finished);
    entry->state = ENTRY_FINISHED;
    drop_finished(backlog);
}

void backlog_free(struct backlog *backlog)
{
    while (backlog->oldest)
        drop_oldest(backlog);
    *backlog = (struct backlog){0};
}
