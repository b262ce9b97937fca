/* Before including this, define `board_t`: the integer that holds a board. */
#ifndef MARATHON_ENGINES_GAMES_REVERSI_STATE_H
#define MARATHON_ENGINES_GAMES_REVERSI_STATE_H

#include <stdint.h>

struct reversi_state {
    board_t mover, other;
    board_t moves; /* the mover's; none for a pass */
    int32_t turn;  /* whose discs `mover` holds, even at the end */
    int32_t player;
};

#endif
