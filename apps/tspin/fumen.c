#include "apps/tspin/fumen.h"

#include "apps/tspin/solver.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Cells run from the top row down to a garbage row below the floor. A run of cells holds their
 * difference from the page before, plus SAME. */
enum { TOP_ROW = 22, CELLS = (TOP_ROW + 2) * FIELD_WIDTH, SAME = 8, GREY = 8 };
enum { UNCHANGED = SAME * CELLS + CELLS - 1 };
enum { FLAG_RISE = 1, FLAG_MIRROR = 2, FLAG_COLOUR = 4, FLAG_COMMENT = 8, FLAG_NO_LOCK = 16 };

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static const char piece_letters[] = " ILOZTJS";

/* Fumen counts facings the other way round, from 2. The mapping is its own inverse. */
static int swap_facing(int facing)
{
    return (FACING_2 + FACING_COUNT - facing) % FACING_COUNT;
}

/* From our origin to fumen's. */
static struct cell origin_shift(struct placement placement)
{
    static const struct cell shifts[MINO_COUNT][FACING_COUNT] = {
        [MINO_I] = {[FACING_2] = {-1, 0}, [FACING_L] = {0, 1}},
        [MINO_O] = {[FACING_0] = {0, 1}, [FACING_2] = {-1, 0}, [FACING_L] = {-1, 1}},
        [MINO_S] = {[FACING_0] = {0, 1}, [FACING_R] = {1, 0}},
        [MINO_Z] = {[FACING_0] = {0, 1}, [FACING_L] = {-1, 0}},
    };
    return shifts[placement.mino][placement.facing];
}

static void put_number(struct bytes *out, int value, int width)
{
    for (; width > 0; width--, value /= 64)
        bytes_put(out, &digits[value % 64], 1);
}

static bool cell_is_filled(const struct field *field, int index)
{
    int y = TOP_ROW - index / FIELD_WIDTH;
    return y >= 0 && field_filled(field, index % FIELD_WIDTH, y);
}

static void put_field(struct bytes *out, const struct field *field)
{
    for (int start = 0, end = 0; start < CELLS; start = end) {
        bool filled = cell_is_filled(field, start);
        while (end < CELLS && cell_is_filled(field, end) == filled)
            end++;
        put_number(out, (SAME + GREY * filled) * CELLS + end - start - 1, 2);
    }
}

static int action_of(struct placement placement)
{
    struct cell shift = origin_shift(placement);
    int piece = (int)(strchr(piece_letters, MINO_LETTERS[placement.mino]) - piece_letters);
    int cell = (TOP_ROW - placement.y - shift.y) * FIELD_WIDTH + placement.x + shift.x;
    return piece + 8 * (swap_facing(placement.facing) + 4 * cell);
}

void fumen_encode(const struct fumen *fumen, struct bytes *out)
{
    int first_unchanged = field_used_rows(&fumen->field) != 0;
    bytes_printf(out, "v115@");
    for (int page = 0; page <= fumen->count; page++) {
        if (page < first_unchanged) {
            put_field(out, &fumen->field);
        } else if (page == first_unchanged) {
            put_number(out, UNCHANGED, 2);
            put_number(out, fumen->count - page, 1);
        }
        int action = page < fumen->count ? action_of(fumen->placements[page]) : 0;
        put_number(out, action + (page == 0 ? FLAG_COLOUR * 32 * CELLS : 0), 3);
    }
}

struct decoder {
    const char *at;
    bool failed;
    int repeats;    /* further pages that leave out their field */
    bool is_edited; /* the field was changed other than by a piece */
};

static bool has_digit(struct decoder *decoder)
{
    while (*decoder->at == '?' || isspace((unsigned char)*decoder->at))
        decoder->at++;
    return *decoder->at && *decoder->at != '&' && *decoder->at != '#';
}

static int take_number(struct decoder *decoder, int width)
{
    int value = 0;
    for (int i = 0; i < width && !decoder->failed; i++) {
        const char *digit = has_digit(decoder) ? strchr(digits, *decoder->at++) : NULL;
        decoder->failed = !digit;
        value |= digit ? (int)(digit - digits) << 6 * i : 0;
    }
    return value;
}

/* Only the first page's cells are kept, in `first`; for later pages that is NULL. */
static void take_field(struct decoder *decoder, struct field *first)
{
    if (decoder->repeats > 0) {
        decoder->repeats--;
        return;
    }
    for (int index = 0; index < CELLS && !decoder->failed;) {
        int run = take_number(decoder, 2);
        int difference = run / CELLS - SAME;
        int end = index + run % CELLS + 1;
        decoder->failed |= end > CELLS || difference > GREY || (first && difference < 0);
        decoder->is_edited |= !first && difference;
        for (; index < end; index++)
            if (first && difference && index < CELLS - FIELD_WIDTH)
                first->columns[index % FIELD_WIDTH] |= (uint64_t)1
                                                       << (TOP_ROW - index / FIELD_WIDTH);
        if (run == UNCHANGED)
            decoder->repeats = take_number(decoder, 1);
    }
}

static struct placement placement_of(int action)
{
    int cell = action / 32 % CELLS;
    struct placement placement = {.mino = mino_from_letter(piece_letters[action % 8]),
                                  .facing = swap_facing(action / 8 % 4)};
    struct cell shift = origin_shift(placement);
    placement.x = (int8_t)(cell % FIELD_WIDTH - shift.x);
    placement.y = (int8_t)(TOP_ROW - cell / FIELD_WIDTH - shift.y);
    return placement;
}

static bool take_page(struct decoder *decoder, int page, struct fumen *out, struct error *error)
{
    take_field(decoder, page == 1 ? &out->field : NULL);
    int action = take_number(decoder, 3);
    int flags = action / 32 / CELLS;
    for (int left = flags & FLAG_COMMENT ? take_number(decoder, 2) : 0; left > 0; left -= 4)
        take_number(decoder, 5);
    if (decoder->failed)
        return error_set(error, "the fumen is cut short or damaged on page %d; copy it again",
                         page);
    if (flags & FLAG_NO_LOCK)
        return true;
    if (action % 8) {
        if (decoder->is_edited)
            return error_set(error,
                             "the fumen's field is edited before the piece on page %d; "
                             "draw the field on page 1 alone",
                             page);
        if (out->count == PROBLEM_MAX_STEPS + 1)
            return error_set(error, "the fumen has more than %d pieces", out->count);
        out->placements[out->count] = placement_of(action);
        if (!placement_is_inside(out->placements[out->count++]))
            return error_set(error, "the piece on page %d of the fumen is outside the field", page);
    }
    decoder->is_edited |= flags & (FLAG_RISE | FLAG_MIRROR);
    return true;
}

/* An address may spell a character as % and two hexadecimal digits. Released with free(). */
static char *unescaped(const char *text)
{
    char *plain = memory_text(text);
    char *to = plain;
    for (; *text; text++) {
        bool is_escape =
            text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        *to++ = (char)(is_escape ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text);
        text += is_escape ? 2 : 0;
    }
    *to = '\0';
    return plain;
}

bool fumen_decode(const char *text, struct fumen *out, struct error *error)
{
    static const char mark[] = "115@";
    char *plain = unescaped(text);
    const char *start = strstr(plain, mark);
    bool decoded = start || error_set(error, "this is no fumen of version 115: it lacks \"v115@\"");
    struct decoder decoder = {.at = start ? start + strlen(mark) : ""};
    *out = (struct fumen){0};
    for (int page = 1; decoded && (page == 1 || has_digit(&decoder)); page++)
        decoded = take_page(&decoder, page, out, error);
    free(plain);
    return decoded;
}

struct fumen fumen_of_problem(const struct problem *problem)
{
    struct fumen fumen = {.field = problem->field};
    if (problem->is_solved) {
        memcpy(fumen.placements, problem->solution.steps, sizeof problem->solution.steps);
        fumen.placements[problem->steps] = problem->solution.finish;
        fumen.count = problem->steps + 1;
    }
    return fumen;
}

/* The rows that the last piece clears, if they make a goal; otherwise 0. */
static int goal_of_last_piece(const struct fumen *fumen)
{
    struct field field = fumen->field;
    int rows = 0;
    for (int i = 0; i < fumen->count; i++)
        rows = field_lock(&field, fumen->placements[i]);
    return rows >= GOAL_DOUBLE && fumen->placements[fumen->count - 1].mino == goal_piece(rows)
               ? rows
               : 0;
}

bool fumen_to_problem(const struct fumen *fumen, struct problem *problem, struct error *error)
{
    problem->field = fumen->field;
    if (!problem_check_field(&problem->field, error))
        return false;
    if (!fumen->count)
        return true;
    int goal = goal_of_last_piece(fumen);
    problem->goal = goal ? (enum problem_goal)goal : problem->goal;
    problem->steps = fumen->count - (goal != 0);
    if (problem->steps > PROBLEM_MAX_STEPS)
        return error_set(error, "the fumen has more than %d pieces before the last",
                         PROBLEM_MAX_STEPS);
    for (int i = 0; i < problem->steps; i++)
        problem->queue[i] = fumen->placements[i].mino;
    return solver_adopt(problem, fumen->placements, error);
}
