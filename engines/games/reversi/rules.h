/* What the files of Reversi share. Sizes up to 8 lie in the top left corner of a 64-bit word with
 * eight bits to a row; size 10 takes 128 bits, ten to a row. A move is the position of its bit.
 *
 *        a  b  c ...
 *     1  0  1  2
 *     2  8  9 10
 */
#ifndef MARATHON_ENGINES_GAMES_REVERSI_RULES_H
#define MARATHON_ENGINES_GAMES_REVERSI_RULES_H

#include "engines/games/stones/bits.h"
#include "engines/games/stones/dice.h"

enum { REVERSI_MAX_SIZE = 10, REVERSI_MAX_CELLS = REVERSI_MAX_SIZE * REVERSI_MAX_SIZE };

struct reversi_options {
    int size;
    double komi;
    bool misere;
    const char *position;
};

struct reversi_rules {
    int size;
    double komi;
    int disc_value; /* 1, or -1 in misere */
    unsigned __int128 board;
    unsigned __int128 inner; /* without the first and last column */
    unsigned __int128 corners;
    unsigned __int128 start[2];
    const char *letters; /* of the players: "XO", or "OX" from a position with O to move */
    uint32_t logs[REVERSI_MAX_CELLS]; /* playout_log2(moves), and 0 for none */
    struct bit_lists lists;
};

/* The outcome of a game that ends with the first player `lead` discs ahead. */
static inline int reversi_outcome_of(const struct reversi_rules *rules, int lead)
{
    double points = lead * rules->disc_value;
    return (points > rules->komi) - (points < rules->komi);
}

/* Each sets the variant's steps and sizes. */
void reversi_open_narrow(struct variant *variant);
void reversi_open_narrow_avx2(struct variant *variant);
void reversi_open_wide(struct variant *variant);
void reversi_open_wide_avx2(struct variant *variant);

/* `playouts` for sizes up to 8, with a game in each lane. */
void reversi_playouts_avx2(const void *rules, const void *state, const struct playouts *batch);
void reversi_playouts_avx512(const void *rules, const void *state, const struct playouts *batch);

/* `random_play` likewise, for RANDOM_PLAY_GAMES games. */
void reversi_random_play_avx2(const struct reversi_rules *rules, struct random_game *games,
                              int most);

#endif
