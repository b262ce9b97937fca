/* An openings file as a list of openings, whatever its format. Nothing here knows a game's rules.
 */
#ifndef MARATHON_TOURNEY_PLAY_BOOKS_BOOK_H
#define MARATHON_TOURNEY_PLAY_BOOKS_BOOK_H

#include "base/input.h"
#include "base/lines.h"

enum book_format { BOOK_LINES, BOOK_PGN, BOOK_SGF };

/* Start with {.plies = n}, or zeroed. */
struct book {
    int plies; /* each opening is cut to so many moves; 0 for all */
    enum book_format format;
    struct book_entry {
        size_t offset; /* in `texts` */
        int line;      /* where it starts in the file, from 1 */
        int size;      /* of the board, in SGF */
    } * entries;
    int count;
    struct bytes texts; /* each as move_list_parse reads it, or a line of EPD, and terminated */
};

/* The file may be compressed. Its format is that of its name's ending or of its first words, and
 * else it has an opening on each line. One without an opening is refused. Free the book even then.
 */
bool book_read(struct book *book, const struct input *file, struct error *error);
void book_free(struct book *book);

/* For the readers: ends the entry whose text has been added to `texts` since its offset. */
void book_add(struct book *book, struct book_entry entry);

/* These take each game's main line. On failure, `lines->number` is the line at fault. */
bool book_read_pgn(struct book *book, struct lines *lines, struct error *error);
bool book_read_sgf(struct book *book, struct lines *lines, struct error *error);

/* Whether a line starts with a chess board. Then it appends the line as move_list_parse reads it.
 */
bool book_convert_epd(const char *line, struct bytes *out);

#endif
