/* What a batch gave. Workers send it, and the journal stores it, in the same encoding. */
#ifndef MARATHON_TOURNEY_HARVEST_H
#define MARATHON_TOURNEY_HARVEST_H

#include "tourney/task.h"

struct harvest {
    uint64_t id, terms;
    int64_t first;
    int64_t count; /* the trials that were finished: the task's first so many, perhaps none */
    bool redo, is_measured;
    enum keep keep;

    struct outcomes outcomes; /* these two stay empty in a redo */
    struct tally played;
    struct tally measured;
    struct bytes rows;  /* `count` packed rows, unless `keep` is KEEP_SUMMARY */
    double cpu[2];      /* seconds that each side spent choosing */
    double cpu_seconds; /* all that the batch cost, the referee and outside engines included */
    char *failure;      /* why trial first + count cannot be played, or NULL; owned */

    /* For whoever holds it; not encoded. */
    struct harvest *next;
    struct rows_place { /* where the rows are, when they are not in `rows` */
        int file;
        int64_t offset, size;
    } place;
};

/* An empty harvest for a task. */
struct harvest harvest_for(const struct task *task);
void harvest_free(struct harvest *harvest);

/* Frees a list of allocated harvests, and empties it. */
void harvest_free_list(struct harvest **list);

/* The rows come last, so that they are the end of the encoding. */
void harvest_put(struct bytes *out, const struct harvest *harvest);

/* Leaves `harvest->rows` empty, and points `rows` at them in the bytes being read. */
bool harvest_take(struct reader *in, struct harvest *harvest, struct reader *rows);

#endif
