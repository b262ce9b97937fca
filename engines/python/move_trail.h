/* Which moves led to a state, even one deep in a search. The state holds only a mark. Each thread
 * keeps the last few moves that it has made at each depth, and the marks lead back through them. */
#ifndef MARATHON_ENGINES_PYTHON_MOVE_TRAIL_H
#define MARATHON_ENGINES_PYTHON_MOVE_TRAIL_H

#include "engines/api/game.h"

/* Zero at the start of a game. */
struct trail_mark {
    uint32_t depth, key;
};

/* Of a state that was not reached by moves. */
#define TRAIL_GUESSED ((struct trail_mark){0, 1})

/* The mark of the state after a move. */
struct trail_mark trail_extend(struct trail_mark mark, move_t move);

/* Fills in `mark.depth` moves from the last one back, as far as they are known. Returns the
 * earliest mark that it reaches. */
struct trail_mark trail_follow(struct trail_mark mark, move_t *moves);

#endif
