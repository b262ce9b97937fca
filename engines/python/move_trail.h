/* Which moves led to a state, even one deep in a search. The state holds only a mark. Each thread
 * keeps, for each depth, the marks of the last few states that it has made a move in, and those
 * lead back to the start. */
#ifndef MARATHON_ENGINES_PYTHON_MOVE_TRAIL_H
#define MARATHON_ENGINES_PYTHON_MOVE_TRAIL_H

#include "engines/api/game.h"

/* Zero at the start of a game. */
struct trail_mark {
    uint32_t depth;
    uint32_t earlier_key; /* of the state before the last move */
    move_t move;
};

/* Of a state that was not reached by moves. */
#define TRAIL_GUESSED ((struct trail_mark){0, 1})

/* The mark of the state after a move. */
struct trail_mark trail_extend(struct trail_mark mark, move_t move);

/* Fills in `mark.depth` moves from the last one back, as far as they are known. Returns the
 * earliest mark that it reaches; at depth 0 that is zero or TRAIL_GUESSED. */
struct trail_mark trail_follow(struct trail_mark mark, move_t *moves);

#endif
