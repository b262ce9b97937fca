/* Boards, positions and moves as the JSON that board.js draws. Results are new references. */
#ifndef MARATHON_RESULTS_HTML_BOARD_JSON_H
#define MARATHON_RESULTS_HTML_BOARD_JSON_H

#include "engines/api/game.h"

#include <jansson.h>

/* The text of board.js and board.css. */
const char *board_script(void);
const char *board_style(void);

/* {"game": "hex", "players": 2, "links": [[0, 1], ...],
 *  "sites": [{"x": 0, "y": 0, "shape": "hexagon", "aside": false, "name": "a1"}, ...]}
 * No sites if the game does not describe its board and pieces. */
json_t *board_to_json(const struct variant *variant);

/* Only its "sites" and "links". */
json_t *geometry_to_json(struct board board);

/* {"pieces": [[site, count, owner, glyph], ...]} by rising site, with "score": [first, second] in a
 * game that has one. Without a board, "text" is what the game prints. */
json_t *position_to_json(const struct variant *variant, const void *state);

/* Of a move that is legal in `state`: {"text": "a2a3", "from": 8, "to": 16}. A site that does not
 * apply is -1. A move that swaps colours also has "swap": true. */
json_t *move_to_json(const struct variant *variant, const void *state, move_t move);

/* What the game prints for a state. */
json_t *printout_to_json(const struct variant *variant, const void *state);

/* A string, with a replacement character for each byte that is not UTF-8. */
json_t *text_to_json(const char *text);

#endif
