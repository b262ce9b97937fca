/* Plays short trials of `random` against itself several at a time, so that one's work fills the
 * waits of another. It makes the very moves that trial_play would, but does not record them. */
#ifndef MARATHON_TOURNEY_PLAY_SPRINT_H
#define MARATHON_TOURNEY_PLAY_SPRINT_H

#include "tourney/play/trial.h"

enum { SPRINT_LANES = 4, SPRINT_TRIALS = 256 };

/* A zeroed one is closed. */
struct sprint {
    const struct variant *variant;
    int64_t first; /* of the trials that were last played */
    struct sprint_result {
        int length, by_second; /* all moves, and those of player 1 */
        bool finished;
    } * results;
    char *states;
    move_t *moves[SPRINT_LANES];
    struct pool pool;
};

/* Whether trials with these terms can be sprinted. */
bool sprint_suits(const struct variant *variant, const struct trial_terms *terms);

void sprint_open(struct sprint *sprint, const struct variant *variant);
void sprint_close(struct sprint *sprint);

/* Plays `count` trials from `first`: from SPRINT_LANES to SPRINT_TRIALS of them. */
void sprint_play(struct sprint *sprint, const struct trial_terms *terms, int64_t first, int count);

/* Fills in one of those trials, but for its moves. False for one that is left to trial_play,
 * because it was long or the game failed. */
bool sprint_take(const struct sprint *sprint, int64_t number, struct trial *trial);

#endif
