/* The moves with which both trials of a pair begin: a line of the openings file, if there is one,
 * and then some random moves. */
#ifndef MARATHON_TOURNEY_PLAY_OPENINGS_H
#define MARATHON_TOURNEY_PLAY_OPENINGS_H

#include "engines/play/move_list.h"

/* Start with {.random_plies = n}; without a file, that is all. */
struct openings {
    int random_plies;
    const char *file;
    struct opening_line {
        const char *moves;
        int number; /* in the file, from 1 */
    } * lines;
    int count;
    struct pool pool;
};

/* Splits a file into its lines of moves. A word that starts with # begins a comment. Blank lines, a
 * byte-order mark and any kind of line end are accepted; a file without an opening is not. Free the
 * openings even after a failure. */
bool openings_read(struct openings *openings, const struct input *file, struct error *error);
void openings_free(struct openings *openings);

/* Checks that every line is legal and leaves the game running, and that the random moves can too.
 * The error of a line starts with FILE:LINE:. */
bool openings_check(const struct openings *openings, const struct variant *variant,
                    struct error *error);

struct opening_choice {
    int64_t pair;  /* takes line `pair` modulo their count */
    uint64_t seed; /* of the random moves, which are drawn again while they end the game */
};

/* Replaces `moves` with an opening, and leaves `state` after it. */
bool openings_draw(const struct openings *openings, const struct variant *variant,
                   struct opening_choice choice, void *state, struct move_list *moves,
                   struct error *error);

#endif
