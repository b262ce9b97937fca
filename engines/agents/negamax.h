/* One alpha-beta search to a fixed depth. alphabeta.c deepens it. */
#ifndef MARATHON_ENGINES_AGENTS_NEGAMAX_H
#define MARATHON_ENGINES_AGENTS_NEGAMAX_H

#include "engines/agents/transpositions.h"

/* An estimate of 1 is VALUE_ONE. A win is above that, and the sooner the higher. */
enum {
    NEGAMAX_MAX_DEPTH = 250,
    NEGAMAX_MAX_PLY = 500, /* chance's moves included */
    VALUE_ONE = 30000,
    VALUE_WIN = VALUE_ONE + NEGAMAX_MAX_PLY + 1,
    VALUE_INFINITE = VALUE_WIN + 1,
};

/* A value within the window, or a bound beyond it, for the player to move. */
struct search_verdict {
    int value;
    bool final; /* it rests on finished games alone, so no deeper search would change it */
};

struct window {
    int alpha, beta;
};

struct negamax {
    const struct variant *variant;
    bool heuristic;
    struct transpositions table;
    struct arena frames; /* for each ply: a state, moves and their ranks */
    size_t frame_size;
    int32_t *history; /* [2][key_count]: how often a move ended a search of its siblings */
    uint32_t key_count;

    struct budget *budget;
    int64_t nodes, node_limit;
    bool aborted; /* by the limit or the budget; verdicts mean nothing from then on */
};

bool negamax_open(struct negamax *search, struct agent *agent, int megabytes, struct error *error);
void negamax_close(struct negamax *search);

/* Forgets all earlier searches. */
void negamax_start(struct negamax *search, struct budget *budget);

/* Searches the turn's `moves` in their order, and brings the best to the front. If it is aborted,
 * the verdict is that of the moves that were finished, or -VALUE_INFINITE. */
struct search_verdict negamax_search(struct negamax *search, const struct turn *turn, move_t *moves,
                                     int depth, struct window window);

#endif
