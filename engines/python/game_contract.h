/* What the class of a game in Python comes down to. python/marathon/_steps.py is the other half.
 *
 * Its facts are JSON, and need no compiling. Its steps all have one signature, so that one path
 * calls them, watches them and, if one fails, runs it again as plain Python to find the line. */
#ifndef MARATHON_ENGINES_PYTHON_GAME_CONTRACT_H
#define MARATHON_ENGINES_PYTHON_GAME_CONTRACT_H

#include <stdint.h>

/* `rules` is the variant's data, and `state` the game's own record. One function may serve
 * several steps, since it is told which. Never returns less than
 * PLAYER_NONE, but for STEP_FAILED. */
typedef int64_t (*python_step)(const void *rules, void *state, int64_t argument, void *out,
                               int64_t step);

enum { STEP_FAILED = -3, PRINT_TEXT_SIZE = 1 << 15 };

/* Each means what its namesake in engines/api/game.h does. STEPS in _steps.py has this order. */
enum python_step_name {
    /*                 argument  out                             result */
    STEP_START,      /* -        -                               0; the state comes zeroed */
    STEP_PLAYER,     /* -        -                               the player */
    STEP_LEGAL,      /* -        move_t[max_moves]               their number, at least 1 */
    STEP_APPLY,      /* move     -                               the player */
    STEP_PAYOFFS,    /* -        double[MAX_SEATS]               0 */
    STEP_PRINT,      /* -        char[PRINT_TEXT_SIZE]           bytes written */
    STEP_MOVE_TEXT,  /* move     char[MOVE_TEXT_SIZE]            bytes written */
    STEP_FINISH,     /* -        struct rng, in and out          the last player */
    STEP_HASH,       /* -        uint64_t                        0 */
    STEP_WEIGHT,     /* move     -                               its weight */
    STEP_SCORE,      /* -        double[MAX_SEATS]               0 */
    STEP_HEURISTIC,  /* -        double                          0 */
    STEP_PIECES,     /* -        struct piece[sites], zeroed     0 */
    STEP_MOVE_FACTS, /* move     struct move_facts               0 */
    STEP_ENDING,     /* -        struct ending                   0 */
    STEP_OBSERVE,    /* seat     -                               0 */
    STEP_RESAMPLE,   /* seat     struct rng, in and out          0 */
    STEP_SEES,       /* move + (seat << 32)                      0 or 1 */
    STEP_END_NAME,   /* -        -                               a position in `endings` */
    STEP_MOVE_KINDS, /* move     -                               a bit for each of `move_kinds` */
    STEP_COUNT
};

#endif
