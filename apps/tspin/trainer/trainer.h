/* The trainer: serves its page, and keeps every attempt, rating and game in a log. */
#ifndef MARATHON_APPS_TSPIN_TRAINER_TRAINER_H
#define MARATHON_APPS_TSPIN_TRAINER_TRAINER_H

#include "engines/catalog/registry.h"

struct trainer_settings {
    const char *log;
    const char *player;   /* the name that the page offers, or NULL for the log's last */
    const char *problems; /* a file to draw from in place of the generator, or NULL */
    const char *model;    /* picks for players who have too few ratings of their own, or NULL */
    uint64_t seed;
    int port;
    int count;      /* problems in a set; 0 for each mode's own */
    double seconds; /* for a timed problem; 0 for each mode's own */
};

/* Returns when a signal stops it. */
bool trainer_run(const struct trainer_settings *settings, struct registry *registry,
                 struct error *error);

#endif
