/* Ends a game of two seats early, once its result is plain. The rules by score are fastchess's. */
#ifndef MARATHON_ENGINES_PLAY_ADJUDICATION_H
#define MARATHON_ENGINES_PLAY_ADJUDICATION_H

#include "engines/api/game.h"

/* A rule with no moves is off. Scores are centipawns, or thousandths of a value. */
struct adjudication {
    struct {
        int moves, score;
        bool two_sided; /* the winner must think so too */
    } resign;
    struct {
        int moves, score;
        int after; /* whole moves, as a FEN counts them */
    } draw;
};

static inline bool adjudication_is_set(const struct adjudication *rules)
{
    return rules->resign.moves || rules->draw.moves;
}

/* Knows the result of some positions, as tablebases do. */
struct arbiter {
    /* The reason for its verdict, with the outcome for seat 0; or NULL to play on. */
    const char *(*judge)(void *context, const void *state, int *outcome);
    void *context;
};

struct trial;

/* Like an arbiter's `judge`, for a running trial by its terms. An arbiter is heard first. */
const char *adjudicate(const struct trial *trial, int *outcome);

#endif
