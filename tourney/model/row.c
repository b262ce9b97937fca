#include "tourney/model/row.h"

#include "engines/play/seating.h"

/* The first byte holds result + 1 in two bits, the end in three, and these. */
enum { END_SHIFT = 2, HAS_SWINGS = 32, HAS_POINTS = 64, HAS_TEXT = 128 };

/* In place of result + 1: the row holds payoffs, which give the result. */
enum { WITH_PAYOFFS = 3 };

/* In place of the end, which then follows with the notes. Only format 2 has such rows. */
enum { END_ELSEWHERE = END_UNAVAILABLE };

/* A length below this takes one byte. */
enum { LONG_LENGTH = 255 };

int trial_row_result(const struct trial_row *row, int side)
{
    if (!row->seats)
        return seating_result(row->result, side);
    for (int winner = 0; winner < row->seats && row->seats > 1; winner++)
        if (payoff_places(row->payoffs, row->seats, winner) == 2 * (row->seats - 1))
            return winner == side ? 1 : -1;
    return 0;
}

/* Twice a whole number, which most are, or else 1 and the number's own bytes. */
static void put_numbers(struct bytes *rows, const double *numbers, int count)
{
    for (const double *number = numbers; number < numbers + count; number++) {
        bool is_whole = fabs(*number) < 1e9 && *number == (int)*number;
        bytes_put_integer(rows, is_whole ? 2 * (int64_t)*number : 1);
        if (!is_whole)
            bytes_put_real(rows, *number);
    }
}

static void take_numbers(struct reader *rows, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        int64_t twice = reader_integer(rows);
        numbers[i] = twice == 1 ? reader_real(rows) : (double)twice / 2;
    }
}

static void put_payoffs(struct bytes *rows, const struct trial_row *row, bool has_points)
{
    bytes_put_integer(rows, (row->quitter + 1) * MAX_SEATS + row->seats - 1);
    put_numbers(rows, row->payoffs, row->seats);
    put_numbers(rows, row->points, has_points ? row->seats : 0);
}

static void take_payoffs(struct reader *rows, struct trial_row *row, bool has_points)
{
    uint8_t table = (uint8_t)reader_integer(rows);
    row->seats = table % MAX_SEATS + 1;
    row->quitter = table / MAX_SEATS - 1;
    take_numbers(rows, row->payoffs, row->seats);
    take_numbers(rows, row->points, has_points ? row->seats : 0);
    row->result = trial_row_result(row, 0);
}

void trial_row_put(struct bytes *rows, const struct trial_row *row)
{
    bool has_points = !isnan(row->points[0]);
    bool has_text = row->moves || row->reason;
    unsigned end = row->end < END_UNAVAILABLE && !row->notes.searches ? row->end : END_ELSEWHERE;
    uint8_t *head = bytes_extend(rows, 2);
    head[0] = (uint8_t)((row->seats ? WITH_PAYOFFS : row->result + 1) | end << END_SHIFT |
                        (row->swings >= 0 ? HAS_SWINGS : 0) | (has_points ? HAS_POINTS : 0) |
                        (has_text ? HAS_TEXT : 0));
    head[1] = (uint8_t)(row->length < LONG_LENGTH ? row->length : LONG_LENGTH);
    if (row->length >= LONG_LENGTH)
        bytes_put_integer(rows, row->length);
    if (row->swings >= 0)
        bytes_put_integer(rows, row->swings);
    if (row->seats)
        put_payoffs(rows, row, has_points);
    else if (has_points)
        bytes_put(rows, row->points, 2 * sizeof *row->points);
    if (has_text) {
        bytes_put_text(rows, row->moves ? row->moves : "");
        bytes_put_text(rows, row->reason ? row->reason : "");
    }
    if (end == END_ELSEWHERE) {
        bytes_put_integer(rows, row->end);
        bytes_put_text(rows, row->notes.searches ? row->notes.searches : "");
        bytes_put_text(rows, row->notes.times ? row->notes.times : "");
    }
}

void trial_row_take(struct reader *rows, struct trial_row *row)
{
    trial_row_clear(row);
    const uint8_t *head = reader_take(rows, 2);
    if (!head)
        return;
    row->result = (head[0] & 3) - 1;
    row->end = (enum trial_end)(head[0] >> END_SHIFT & 7);
    row->length = head[1] < LONG_LENGTH ? head[1] : (int)reader_integer(rows);
    if (head[0] & HAS_SWINGS)
        row->swings = (int)reader_integer(rows);
    if ((head[0] & 3) == WITH_PAYOFFS)
        take_payoffs(rows, row, head[0] & HAS_POINTS);
    for (int side = 0; side < 2 && !row->seats && (head[0] & HAS_POINTS); side++)
        row->points[side] = reader_real(rows);
    if (head[0] & HAS_TEXT) {
        row->moves = reader_text(rows);
        const char *reason = reader_text(rows);
        row->reason = *reason ? reason : NULL;
    }
    if ((head[0] >> END_SHIFT & 7) == END_ELSEWHERE) {
        row->end = (enum trial_end)reader_integer(rows);
        const char *searches = reader_text(rows);
        const char *times = reader_text(rows);
        if (*searches)
            row->notes = (struct note_texts){searches, times};
    }
}

const char *trial_end_name(enum trial_end end)
{
    static const char *const names[] = {
        "rules", "capped",         "resigned",    "illegal move", "timeout",
        "crash", "protocol error", "unavailable", "adjudicated",  "lost on time"};
    return (unsigned)end < COUNT_OF(names) ? names[end] : "unknown";
}
