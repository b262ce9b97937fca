/* What all of the trainer's sets and matches share. */
#ifndef MARATHON_APPS_TSPIN_TRAINER_DESK_H
#define MARATHON_APPS_TSPIN_TRAINER_DESK_H

#include "apps/tspin/log.h"
#include "apps/tspin/predictor/model.h"
#include "apps/tspin/trainer/trainer.h"

enum { PLAYER_NAME_SIZE = 129, TICKET_SIZE = 17 };

struct desk {
    const struct trainer_settings *settings;
    struct registry *registry;
    struct log log;
    struct tspin_model group_model;
    struct problem *problems; /* from a file; all are solved */
    int problem_count;
};

/* Who plays a set or a match, and the name by which its page and its records refer to it. */
struct visit {
    char player[PLAYER_NAME_SIZE];
    char ticket[TICKET_SIZE];
    uint64_t seed; /* differs from visit to visit, and follows from the settings and the log */
};

bool desk_open(struct desk *desk, const struct trainer_settings *settings,
               struct registry *registry, struct error *error);
void desk_close(struct desk *desk);

/* The request's "player", or NULL with an error. */
const char *request_player(const json_t *request, struct error *error);

/* Begins a visit by the request's player. `number` counts the visits of this run. */
bool desk_admit(const struct desk *desk, const json_t *request, int number, struct visit *out,
                struct error *error);

/* Adds the player's ratings in the log. */
bool desk_ratings(const struct desk *desk, const char *player, struct problem_ratings *ratings,
                  struct error *error);

/* Seconds since `start`, to the millisecond. */
double seconds_since(double start);

#endif
