#include "tourney/model/row.h"

#include <math.h>

/* The first byte holds result + 1 in two bits, the end in three, and these. */
enum { END_SHIFT = 2, HAS_SWINGS = 32, HAS_POINTS = 64, HAS_TEXT = 128 };

/* A length below this takes one byte. */
enum { LONG_LENGTH = 255 };

void trial_row_put(struct bytes *rows, const struct trial_row *row)
{
    bool has_points = !isnan(row->points[0]);
    bool has_text = row->moves || row->reason;
    uint8_t *head = bytes_extend(rows, 2);
    head[0] =
        (uint8_t)((row->result + 1) | row->end << END_SHIFT | (row->swings >= 0 ? HAS_SWINGS : 0) |
                  (has_points ? HAS_POINTS : 0) | (has_text ? HAS_TEXT : 0));
    head[1] = (uint8_t)(row->length < LONG_LENGTH ? row->length : LONG_LENGTH);
    if (row->length >= LONG_LENGTH)
        bytes_put_integer(rows, row->length);
    if (row->swings >= 0)
        bytes_put_integer(rows, row->swings);
    if (has_points)
        bytes_put(rows, row->points, sizeof row->points);
    if (has_text) {
        bytes_put_text(rows, row->moves ? row->moves : "");
        bytes_put_text(rows, row->reason ? row->reason : "");
    }
}

void trial_row_take(struct reader *rows, struct trial_row *row)
{
    *row = (struct trial_row){.swings = -1, .points = {NAN, NAN}};
    const uint8_t *head = reader_take(rows, 2);
    if (!head)
        return;
    row->result = (head[0] & 3) - 1;
    row->end = (enum trial_end)(head[0] >> END_SHIFT & 7);
    row->length = head[1] < LONG_LENGTH ? head[1] : (int)reader_integer(rows);
    if (head[0] & HAS_SWINGS)
        row->swings = (int)reader_integer(rows);
    for (int side = 0; side < 2 && (head[0] & HAS_POINTS); side++)
        row->points[side] = reader_real(rows);
    if (head[0] & HAS_TEXT) {
        row->moves = reader_text(rows);
        const char *reason = reader_text(rows);
        row->reason = *reason ? reason : NULL;
    }
}

const char *trial_end_name(enum trial_end end)
{
    static const char *const names[] = {"rules",   "capped", "resigned",       "illegal move",
                                        "timeout", "crash",  "protocol error", "unavailable"};
    return (unsigned)end < COUNT_OF(names) ? names[end] : "unknown";
}
