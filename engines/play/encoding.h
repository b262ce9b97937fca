/* A variant as networks take it: a tensor of what a seat sees, and a fixed numbering of the moves.
 * Both are derived, unless the game has steps of its own. docs/reference/forward-model.md gives the
 * layout, on which users' trained networks depend. */
#ifndef MARATHON_ENGINES_PLAY_ENCODING_H
#define MARATHON_ENGINES_PLAY_ENCODING_H

#include "engines/api/game.h"

enum { MOST_GLYPH_PLANES = 128 };

/* It holds scratch memory, so it serves one thread. */
struct encoding {
    const struct variant *variant;
    int shape[3];     /* planes, rows and columns */
    size_t size;      /* their product */
    int move_numbers; /* every move's number is below this */

    uint64_t glyphs[MOST_GLYPH_PLANES]; /* sorted */
    int glyph_count;
    int site_numbers; /* those that stand for sites, where moves are numbered by the board */
    bool *is_taken;   /* of those */
    struct piece *pieces;
    void *seen;
};

/* Its memory is in `pool`. It plays a few thousand moves, to learn the kinds of piece. */
void encoding_open(struct encoding *encoding, const struct variant *variant, struct pool *pool);

/* Writes `size` floats: what `seat` may see of a whole state. In a game with `view`, that must be
 * the seat to move, unless the game is over. */
void encoding_tensor(struct encoding *encoding, const void *state, int seat, float *out);

/* Likewise for what variant_observe has given. */
void encoding_tensor_of_seen(struct encoding *encoding, const void *seen, int seat, float *out);

/* Numbers all the legal moves of a seat, which come in the order of `legal`. No two are equal. */
void encoding_number_moves(struct encoding *encoding, const void *state, const move_t *moves,
                           int count, int32_t *numbers);

#endif
