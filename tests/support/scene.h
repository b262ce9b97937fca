/* One position of one variant, for tests that play a few moves and look at the result. */
#ifndef MARATHON_TESTS_SUPPORT_SCENE_H
#define MARATHON_TESTS_SUPPORT_SCENE_H

#include "tests/support/oracles.h"

#include <stdlib.h>
#include <string.h>

struct scene {
    struct registry registry;
    struct variant *variant;
    void *state;
};

/* The position after `moves`. Text that a scene returns lives as long as the scene. */
struct scene *scene_open(const char *spec, const char *moves);
void scene_close(struct scene *scene);

void scene_play(struct scene *scene, const char *moves);

/* Makes a random move. False if the game was over. */
bool scene_play_random(struct scene *scene, struct rng *rng);

int scene_player(const struct scene *scene);
double scene_heuristic(const struct scene *scene);
struct move_facts scene_facts(const struct scene *scene, const char *move);

/* What the game prints. */
const char *scene_picture(struct scene *scene);

/* The legal moves, sorted, with spaces between them. */
const char *scene_moves(struct scene *scene);

/* The game is over with this outcome, by this rule. */
void scene_check_end(const struct scene *scene, int outcome, struct ending ending);

/* The calls below open their own variants. */

/* The spec is bad input, and the message holds `cause`. */
void spec_check_refused(const char *spec, const char *cause);

/* oracle_check_naive, on a spec given as a format. */
void spec_check_naive(const struct naive_game *naive, int games, const char *format, ...)
    PRINTF_LIKE(3);

/* Tuned playouts match portable ones, and random play from every `stride`th position of a game. */
void spec_check_playouts(const char *spec, int stride, int count);

/* One ply on the heuristic beats random play in at least this share of `games`. */
void spec_check_heuristic(const char *spec, int games, double share);

/* oracle_check_perft and oracle_check_random_play. */
void game_check_perft(const char *game, int64_t max_count);
void game_check_random_play(const char *game, int count);

/* The steps of a naive game, each named naive_STEP. */
#define NAIVE_STEPS(position)                                                               \
    .self = (position), .start = naive_start, .player = naive_player, .legal = naive_legal, \
    .apply = naive_apply, .outcome = naive_outcome, .pieces = naive_pieces

/* For naive games: reads a cell such as c12, counting from 0, and returns the rest of the text. */
const char *cell_read(const char *text, int *column, int *row);

/* Writes a cell, and returns the end of the text. */
char *cell_write(char *text, int column, int row);

#endif
