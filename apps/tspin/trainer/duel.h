/* A best-of-three match of versus Tetris between a player and a level of `beam`. Each call answers
 * a request, as a handler of apps/web/server.h does. */
#ifndef MARATHON_APPS_TSPIN_TRAINER_DUEL_H
#define MARATHON_APPS_TSPIN_TRAINER_DUEL_H

#include "apps/tspin/trainer/desk.h"

struct duel;

/* Reads "level". NULL on failure. */
struct duel *duel_open(struct desk *desk, const struct visit *visit, const json_t *request,
                       struct error *error);

/* Accepts NULL. */
void duel_close(struct duel *duel);

/* Starts the next game and its clock. */
json_t *duel_next(struct duel *duel, const json_t *request, struct error *error);

/* The match as it stands, for a page that was reloaded. */
json_t *duel_resume(struct duel *duel, const json_t *request, struct error *error);

/* Plays a round, with the request's "placement" and "held" as the player's move. */
json_t *duel_place(struct duel *duel, const json_t *request, struct error *error);

json_t *duel_resign(struct duel *duel, const json_t *request, struct error *error);

#endif
