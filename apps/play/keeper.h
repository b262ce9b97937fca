/* Adds the finished games of one sitting to a results file, as tourney/model/people.h describes.
 *
 * The file is locked only while a game is added, so that several sittings can share it. If it
 * cannot be written then, the sitting goes on in a spare file, which `marathon merge` joins with
 * it. */
#ifndef MARATHON_APPS_PLAY_KEEPER_H
#define MARATHON_APPS_PLAY_KEEPER_H

#include "engines/catalog/registry.h"
#include "engines/play/trial.h"

/* All of it outlives the keeper. */
struct sitting {
    const char *path;
    struct registry *registry;
    const char *game;           /* specs, as they were typed */
    const char *opponent;       /* NULL in a puzzle, and against a rival */
    const char *player, *rival; /* the names of people; the second may be NULL */
};

/* Fails unless games could be added to the file now. It writes nothing. */
struct keeper *keeper_open(struct sitting sitting, struct error *error);

/* False if any game could be kept nowhere. Accepts NULL. */
bool keeper_close(struct keeper *keeper);

struct finished_game {
    struct trial *trial; /* in which sides are seats */
    int seat;            /* the player's */
    bool is_assisted;
};

/* Returns once the game is on disk, and no signal cuts that short. The sentence says where it is,
 * or else why it is lost and what its moves were. It holds until the next call. */
const char *keeper_add(struct keeper *keeper, struct finished_game game);

#endif
