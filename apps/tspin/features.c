#include "apps/tspin/features.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

const char *feature_name(enum feature feature)
{
    static const char *const names[FEATURE_COUNT] = {
        [FEATURE_CONTACT] = "contact",
        [FEATURE_STACKED] = "stacked",
        [FEATURE_IN_ROWS] = "in_rows",
        [FEATURE_BELOW] = "below",
        [FEATURE_STEPS] = "steps",
        [FEATURE_GOAL_ROWS] = "goal_rows",
        [FEATURE_HEIGHT] = "height",
        [FEATURE_CELLS] = "cells",
        [FEATURE_HOLES] = "holes",
        [FEATURE_BUMPINESS] = "bumpiness",
        [FEATURE_SLOT_ROW] = "slot_row",
        [FEATURE_SLOT_MARGIN] = "slot_margin",
        [FEATURE_NEAR_SLOT] = "near_slot",
        [FEATURE_SPREAD] = "spread",
        [FEATURE_TURNED] = "turned",
        [FEATURE_TUCKED] = "tucked",
        [FEATURE_SKEW_PIECES] = "skew_pieces",
        [FEATURE_SOLUTIONS] = "solutions",
        [FEATURE_NEAR_MISSES] = "near_misses",
        [FEATURE_FIRST_CHOICES] = "first_choices",
        [FEATURE_GOOD_FIRST_CHOICES] = "good_first_choices",
        [FEATURE_SOLVER_PLACEMENTS] = "solver_placements",
        [FEATURE_SOLVER_PLACEMENTS_TO_FIRST] = "solver_placements_to_first",
    };
    return names[feature];
}

/* Counts, for each piece, its cells' relations to the pieces before it. */
static void describe_stacking(const struct problem *problem, double *values)
{
    struct field earlier = {0};
    struct field field = problem->field;
    int contact = 0;
    int stacked = 0;
    int turned = 0;
    int tucked = 0;
    for (int step = 0; step < problem->steps; step++) {
        struct placement placement = problem->solution.steps[step];
        bool is_tucked = false;
        for (int i = 0; i < MINO_CELLS; i++) {
            struct cell cell = placement_cell(placement, i);
            uint64_t row = (uint64_t)1 << cell.y;
            contact += rows_count(earlier.columns[cell.x] & (row << 1 | row >> 1));
            contact += cell.x > 0 && (earlier.columns[cell.x - 1] & row);
            contact += cell.x < FIELD_WIDTH - 1 && (earlier.columns[cell.x + 1] & row);
            stacked += (earlier.columns[cell.x] & (row - 1)) != 0;
            is_tucked |= field.columns[cell.x] > row;
        }
        turned += placement.facing != FACING_0;
        tucked += is_tucked;
        field_toggle(&earlier, placement);
        field_toggle(&field, placement);
    }
    values[FEATURE_CONTACT] = contact;
    values[FEATURE_STACKED] = stacked;
    values[FEATURE_TURNED] = turned;
    values[FEATURE_TUCKED] = tucked;
}

/* Counts where the queue's cells lie with respect to the slot. */
static void describe_slot(const struct problem *problem, double *values)
{
    struct placement finish = problem->solution.finish;
    struct field added = {0};
    for (int step = 0; step < problem->steps; step++)
        field_toggle(&added, problem->solution.steps[step]);
    struct field whole = problem->field;
    field_toggle(&whole, finish);
    for (int x = 0; x < FIELD_WIDTH; x++)
        whole.columns[x] |= added.columns[x];
    uint64_t cleared = field_full_rows(&whole);
    int lowest = __builtin_ctzll(cleared);
    int in_rows = 0;
    int below = 0;
    int near = 0;
    unsigned columns = 0;
    for (int x = 0; x < FIELD_WIDTH; x++) {
        in_rows += rows_count(added.columns[x] & cleared);
        below += rows_count(added.columns[x] & rows_below(lowest));
        near += abs(x - finish.x) <= 1 ? rows_count(added.columns[x]) : 0;
        columns |= (unsigned)(added.columns[x] != 0) << x;
    }
    values[FEATURE_IN_ROWS] = in_rows;
    values[FEATURE_BELOW] = below;
    values[FEATURE_SLOT_ROW] = lowest;
    values[FEATURE_SLOT_MARGIN] = fmin(finish.x, FIELD_WIDTH - 1 - finish.x);
    values[FEATURE_NEAR_SLOT] = near;
    values[FEATURE_SPREAD] = columns ? rows_height(columns) - __builtin_ctz(columns) : 0;
}

struct features features_of(const struct problem *problem, const struct census *census)
{
    struct features features;
    double *values = features.values;
    for (int i = 0; i < FEATURE_COUNT; i++)
        values[i] = NAN;
    values[FEATURE_STEPS] = problem->steps;
    values[FEATURE_GOAL_ROWS] = problem->goal;
    values[FEATURE_HEIGHT] = rows_height(field_used_rows(&problem->field));
    values[FEATURE_HOLES] = field_holes(&problem->field);
    values[FEATURE_BUMPINESS] = field_bumpiness(&problem->field);
    values[FEATURE_CELLS] = values[FEATURE_SKEW_PIECES] = 0;
    for (int x = 0; x < FIELD_WIDTH; x++)
        values[FEATURE_CELLS] += rows_count(problem->field.columns[x]);
    for (int step = 0; step < problem->steps; step++)
        values[FEATURE_SKEW_PIECES] += problem->queue[step] >= MINO_S;
    values[FEATURE_SOLUTIONS] = (double)census->solutions;
    values[FEATURE_NEAR_MISSES] = (double)census->near_misses;
    values[FEATURE_FIRST_CHOICES] = census->first_choices;
    values[FEATURE_GOOD_FIRST_CHOICES] = census->good_first_choices;
    values[FEATURE_SOLVER_PLACEMENTS] = (double)census->placements;
    if (problem->is_solved) {
        values[FEATURE_SOLVER_PLACEMENTS_TO_FIRST] = (double)census->placements_to_first;
        describe_stacking(problem, values);
        describe_slot(problem, values);
    }
    return features;
}

struct features features_by_solving(struct problem *problem)
{
    struct census census = solver_census(problem);
    if (!problem->is_solved && census.solutions) {
        problem->solution = census.first;
        problem->is_solved = true;
    }
    return features_of(problem, &census);
}

double features_hardness(const struct features *features)
{
    const double *values = features->values;
    double rarity = maths_log(values[FEATURE_SOLVER_PLACEMENTS] / values[FEATURE_SOLUTIONS]);
    return rarity + values[FEATURE_TUCKED] + 0.3 * values[FEATURE_TURNED] +
           0.2 * (values[FEATURE_STACKED] + values[FEATURE_BELOW] + values[FEATURE_NEAR_SLOT]);
}
