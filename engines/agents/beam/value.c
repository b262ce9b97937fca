#include "engines/agents/beam/value.h"

#include <stdlib.h>

enum { HIGH_ROW = 10, VERY_HIGH_ROW = 15, MOST_COVERING = 6, DEEPEST_WELL = 8 };

double beam_reward(const struct beam_weights *weights, struct placement placement,
                   struct clear clear)
{
    bool is_tspin = placement.spin == SPIN_FULL && clear.rows > 0;
    double reward = 0;
    if (placement.mino == MINO_T && !is_tspin)
        reward += weights->tspins * weights->wasted_t;
    if (!clear.rows)
        return reward;
    if (clear.is_perfect)
        return weights->perfect_clear;
    const double plain[] = {weights->clear1, weights->clear2, weights->clear3, weights->clear4};
    const double spun[] = {weights->spin1, weights->spin2, weights->spin3};
    reward += plain[clear.rows - 1];
    if (is_tspin)
        reward += weights->tspins * (spun[clear.rows - 1] - plain[clear.rows - 1]);
    return reward + weights->back_to_back * clear.is_back_to_back +
           weights->combo * clear.combo_bonus;
}

/* A field with its columns' heights, between two walls. */
struct skyline {
    const struct field *field;
    int walled[FIELD_WIDTH + 4];
    int *heights;
    int tallest;
};

static void skyline_measure(struct skyline *skyline, const struct field *field)
{
    skyline->field = field;
    skyline->heights = skyline->walled + 2;
    skyline->tallest = rows_height(field_used_rows(field));
    for (int x = -2; x < FIELD_WIDTH + 2; x++)
        skyline->heights[x] =
            x < 0 || x >= FIELD_WIDTH ? FIELD_HEIGHT : rows_height(field->columns[x]);
}

/* Finds a place for a T that points down, with a roof on one side and the sky on the other:
 *
 *     # . .
 *     t t t
 *     # t #
 */
static bool find_slot(const struct skyline *skyline, struct placement *out)
{
    const int *heights = skyline->heights;
    for (int x = 1; x < FIELD_WIDTH - 1; x++) {
        for (int side = -1; side <= 1; side += 2) {
            int y = heights[x - side];
            if (heights[x] < y && (skyline->field->columns[x + side] >> (y - 1) & 7) == 5) {
                *out = (struct placement){
                    .mino = MINO_T, .facing = FACING_2, .x = (int8_t)x, .y = (int8_t)y};
                return true;
            }
        }
    }
    return false;
}

static int excess(int value, int limit)
{
    return value > limit ? value - limit : 0;
}

static double holes_value(const struct beam_weights *weights, const struct skyline *skyline)
{
    const int *heights = skyline->heights;
    int overhangs = 0;
    int cavities = 0;
    int covering = 0;
    for (int x = 0; x < FIELD_WIDTH; x++) {
        uint64_t holes = ~skyline->field->columns[x] & rows_below(heights[x]);
        for (; holes; holes &= holes - 1) {
            int y = __builtin_ctzll(holes);
            bool is_open = (heights[x - 1] <= y && heights[x - 2] <= y) ||
                           (heights[x + 1] <= y && heights[x + 2] <= y);
            int above = heights[x] - y - 1;
            overhangs += is_open;
            cavities += !is_open;
            covering += above - excess(above, MOST_COVERING);
        }
    }
    return weights->overhang * overhangs + weights->cavity * cavities +
           weights->covering * covering;
}

/* The lowest column is the well: it is left out of the bumps, and earns for the rows that an I
 * would clear in it. */
static double surface_value(const struct beam_weights *weights, const struct skyline *skyline)
{
    const int *heights = skyline->heights;
    const uint64_t *columns = skyline->field->columns;
    int well = 0;
    for (int x = 1; x < FIELD_WIDTH; x++)
        well = heights[x] <= heights[well] ? x : well;
    uint64_t ready = FIELD_ROWS;
    int bumps = 0;
    int squares = 0;
    for (int x = 0, previous = heights[well == 0]; x < FIELD_WIDTH; x++) {
        if (x == well)
            continue;
        int step = abs(heights[x] - previous);
        bumps += step;
        squares += step * step;
        ready &= columns[x];
        previous = heights[x];
    }
    int depth = __builtin_ctzll(~(ready >> heights[well]));
    int transitions = 2 * FIELD_VISIBLE - rows_count(columns[0]);
    for (int x = 1; x < FIELD_WIDTH; x++)
        transitions += rows_count(columns[x] ^ columns[x - 1]);
    transitions -= rows_count(columns[FIELD_WIDTH - 1]);
    return weights->well * (depth - excess(depth, DEEPEST_WELL)) + weights->bumpiness * bumps +
           weights->bumpiness_squared * squares + weights->transitions * transitions;
}

double beam_field_value(const struct beam_weights *weights, const struct field *field,
                        struct streak streak, int pending)
{
    struct skyline skyline;
    skyline_measure(&skyline, field);
    double value = weights->chain * streak.is_hard +
                   weights->high * excess(skyline.tallest + pending, HIGH_ROW) +
                   weights->very_high * excess(skyline.tallest + pending, VERY_HIGH_ROW);
    struct placement slot;
    struct field spun;
    if (weights->tspins > 0 && find_slot(&skyline, &slot)) {
        spun = *field;
        int rows = field_lock(&spun, slot);
        const double slots[] = {weights->slot0, weights->slot1, weights->slot2};
        value += weights->tspins * slots[rows];
        /* The roof of a finished slot is no flaw, so judge what the T will leave. */
        if (rows == 2)
            skyline_measure(&skyline, &spun);
    }
    return value + weights->height * skyline.tallest + holes_value(weights, &skyline) +
           surface_value(weights, &skyline);
}
