/* Versus Tetris for people: its text, its moves' names, and the board that pages draw. */
#ifndef MARATHON_ENGINES_GAMES_TETRIS_DISPLAY_H
#define MARATHON_ENGINES_GAMES_TETRIS_DISPLAY_H

#include "engines/games/tetris/versus.h"

struct board versus_board(const struct versus_rules *rules, struct pool *pool);

/* Steps of the game, as engines/api/game.h describes them. */
void versus_print(const void *rules, const void *state, FILE *out);
void versus_move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE]);
void versus_pieces(const void *rules, const void *state, struct piece *pieces);
struct move_facts versus_move_facts(const void *rules, const void *state, move_t move);

#endif
