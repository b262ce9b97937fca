/* How all trials of a rotation begin: with an entry of the openings file, if there is one, and then
 * some random moves. */
#ifndef MARATHON_TOURNEY_PLAY_OPENINGS_H
#define MARATHON_TOURNEY_PLAY_OPENINGS_H

#include "engines/play/move_list.h"
#include "tourney/model/settings.h"
#include "tourney/play/books/book.h"

enum { OPENINGS_ALWAYS_CHECKED = 10000 };

/* Zeroed, they are none. */
struct openings {
    int random_plies;
    bool is_shuffled; /* once, by the seed, so that none comes again before all have come */
    uint64_t seed;

    char *file;
    struct book book;
    int count; /* 0 until a file is read */
};

/* As the settings have them, before any file is read. */
struct openings openings_for(const struct settings *settings);

/* See book_read. Free the openings even after a failure. */
bool openings_read(struct openings *openings, const struct input *file, struct error *error);
void openings_free(struct openings *openings);

/* Check that each opening is legal and leaves the game running, and that the random moves can too:
 * the first OPENINGS_ALWAYS_CHECKED, and those after them. The error starts with FILE:LINE:. */
bool openings_check(const struct openings *openings, const struct variant *variant,
                    struct error *error);
bool openings_check_rest(const struct openings *openings, const struct variant *variant,
                         struct error *error);

/* How many openings the settings' file holds. 0 without one, or if it cannot be read. */
int openings_count(const struct settings *settings, const struct inputs *inputs);

struct opening_choice {
    int64_t pair;  /* takes line `pair` modulo their count */
    uint64_t seed; /* of the random moves, which are drawn again while they end the game */
};

/* Replaces `moves` with an opening and its position, and leaves `state` after it. */
bool openings_draw(const struct openings *openings, const struct variant *variant,
                   struct opening_choice choice, void *state, struct move_list *moves,
                   struct error *error);

#endif
