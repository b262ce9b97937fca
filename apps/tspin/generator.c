#include "apps/tspin/generator.h"

#include "engines/games/tetris/reach.h"

enum { MOST_ATTEMPTS = 200000, MOST_DEPTH = 2, MOST_NOISE = 2 };

/* No field that is built here is higher than 8 rows. */
enum { MOST_REMOVALS = 15 * FIELD_WIDTH * 8 };

struct slot {
    int x, depth, side;
};

static int draw_between(struct rng *rng, int low, int high)
{
    return low + (int)rng_below(rng, (uint32_t)(high - low + 1));
}

/* With the side to the right, and `n` for noise:
 *
 *                                  # # . . . n
 *                                  # . . . . n       n . n
 *     n . . # n                    # t # # # #       # i #
 *     # t t t #                    # t t # # #       # i #
 *     # # t # #                    # t # # # #       # i #
 *                                                    # i #
 */
static struct slot draw_slot(enum problem_goal goal, struct rng *rng)
{
    struct slot slot = {.depth = draw_between(rng, 0, MOST_DEPTH)};
    slot.side = rng_below(rng, 2) ? 1 : -1;
    slot.x = goal == GOAL_TETRIS
                 ? draw_between(rng, 0, FIELD_WIDTH - 1)
                 : draw_between(rng, 1, FIELD_WIDTH - (goal == GOAL_DOUBLE ? 2 : 4));
    slot.x = slot.side > 0 ? slot.x : FIELD_WIDTH - 1 - slot.x;
    return slot;
}

static struct placement slot_finish(enum problem_goal goal, struct slot slot)
{
    int facing = goal == GOAL_DOUBLE                    ? FACING_2
                 : goal == GOAL_TRIPLE && slot.side < 0 ? FACING_L
                                                        : FACING_R;
    return (struct placement){.mino = goal_piece(goal),
                              .facing = facing,
                              .x = (int8_t)slot.x,
                              .y = (int8_t)(slot.depth + (goal == GOAL_TETRIS ? 2 : 1))};
}

/* The cells above the rows to clear, for a column `offset` from the slot toward its side. */
static uint64_t draw_top(enum problem_goal goal, int offset, struct rng *rng)
{
    if (goal == GOAL_TRIPLE && offset >= -1 && offset <= 3)
        return offset == -1 ? 3 : offset == 0 ? 2 : 0;
    if (offset == 0 || (goal == GOAL_DOUBLE && offset == -1))
        return 0;
    return rows_below(draw_between(rng, goal == GOAL_DOUBLE && offset == 1, MOST_NOISE));
}

static struct field draw_finished_field(enum problem_goal goal, struct rng *rng)
{
    struct slot slot = draw_slot(goal, rng);
    int top = slot.depth + (int)goal;
    struct field field;
    for (int x = 0; x < FIELD_WIDTH; x++)
        field.columns[x] = rows_below(top) | draw_top(goal, (x - slot.x) * slot.side, rng) << top;
    field_toggle(&field, slot_finish(goal, slot));
    for (int y = 0; y < slot.depth; y++) {
        int hole = draw_between(rng, 0, FIELD_WIDTH - 2);
        field.columns[hole + (hole >= slot.x)] ^= (uint64_t)1 << y;
    }
    return field;
}

static bool is_covered(const struct field *field, struct placement placement)
{
    struct field rest = *field;
    field_toggle(&rest, placement);
    placement.y++;
    return !field_fits(&rest, placement);
}

/* The sets of filled cells that have the shape of a piece other than T. */
static int list_removals(const struct field *field, struct placement *out)
{
    struct field inverse;
    for (int x = 0; x < FIELD_WIDTH; x++)
        inverse.columns[x] = ~field->columns[x];
    int count = 0;
    for (int mino = 0; mino < MINO_COUNT; mino++) {
        for (int facing = 0; facing < mino_facings(mino) && mino != MINO_T; facing++) {
            uint64_t fits[FIELD_WIDTH];
            reach_fits(&inverse, mino_shapes[mino][facing], fits);
            /* One that would also fit a row higher is covered. */
            for (int x = 0; x < FIELD_WIDTH; x++)
                for (uint64_t rows = fits[x] & ~(fits[x] >> 1); rows; rows &= rows - 1)
                    out[count++] = (struct placement){.mino = mino,
                                                      .facing = facing,
                                                      .x = (int8_t)x,
                                                      .y = (int8_t)__builtin_ctzll(rows)};
        }
    }
    return count;
}

/* Takes away a random piece that could have been the last one placed. */
static bool remove_piece(struct problem *problem, struct rng *rng, struct placement *out)
{
    struct placement removals[MOST_REMOVALS];
    for (int left = list_removals(&problem->field, removals); left > 0; left--) {
        uint32_t drawn = rng_below(rng, (uint32_t)left);
        *out = removals[drawn];
        removals[drawn] = removals[left - 1];
        if (is_covered(&problem->field, *out))
            continue;
        struct field rest = problem->field;
        struct placement finish;
        field_toggle(&rest, *out);
        if (!solver_finish(&rest, problem->goal, &finish) && reach_find(&rest, out)) {
            problem->field = rest;
            return true;
        }
    }
    return false;
}

static bool attempt(struct generator *generator, struct problem *problem)
{
    *problem = (struct problem){.field = draw_finished_field(generator->goal, &generator->rng),
                                .goal = generator->goal,
                                .steps = generator->steps,
                                .is_solved = true};
    if (!solver_finish(&problem->field, problem->goal, &problem->solution.finish))
        return false;
    for (int step = problem->steps - 1; step >= 0; step--) {
        if (!remove_piece(problem, &generator->rng, &problem->solution.steps[step]))
            return false;
        problem->queue[step] = problem->solution.steps[step].mino;
    }
    return !solver_has_shortcut(problem) && key_set_add(generator->made, problem_key(problem));
}

bool generator_next(struct generator *generator, struct problem *problem, struct census *census,
                    struct error *error)
{
    for (int i = 0; i < MOST_ATTEMPTS; i++) {
        if (!attempt(generator, problem))
            continue;
        *census = solver_census(problem);
        if (!generator->unique || census->solutions == 1)
            return true;
    }
    return error_fail(error,
                      "no new problem turned up in %d attempts; ask for fewer, or for more steps",
                      MOST_ATTEMPTS);
}
