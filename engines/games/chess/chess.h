/* What protocols, books and records need to know of chess. Seat 0 is White, whoever moves first.
 * The variant's `position_text` and `position_parse` write and read FEN. */
#ifndef MARATHON_ENGINES_GAMES_CHESS_CHESS_H
#define MARATHON_ENGINES_GAMES_CHESS_CHESS_H

#include "engines/api/game.h"

#define CHESS_START_FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

/* False for a plugin that has taken the name. The other calls are for such a variant only. */
bool chess_is(const struct variant *variant);
bool chess_is_960(const struct variant *variant);

/* As FEN counts: from 1, and one more after each of Black's moves. */
int chess_move_number(const void *state);

/* A legal move in Standard Algebraic Notation, with + or #. */
void chess_san(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE]);

/* Why a finished game is over, as in "Draw by stalemate". */
const char *chess_end_text(const void *state);

#endif
