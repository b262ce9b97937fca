#include "apps/tspin/solver.h"

#include "engines/games/tetris/versus.h"

/* For each count from 1 to 3, the rows that lack exactly so many cells. */
struct gaps {
    uint64_t rows[MINO_CELLS + 1];
};

static struct gaps gaps_of(const struct field *field)
{
    uint64_t one = 0; /* at least so many */
    uint64_t two = 0;
    uint64_t three = 0;
    uint64_t four = 0;
    for (int x = 0; x < FIELD_WIDTH; x++) {
        uint64_t empty = ~field->columns[x];
        four |= three & empty;
        three |= two & empty;
        two |= one & empty;
        one |= empty;
    }
    return (struct gaps){{0, one & ~two, two & ~three, three & ~four}};
}

/* The rows for an origin at which the last piece has as many cells as enough rows lack. */
static uint64_t matching_rows(const struct gaps *gaps, enum problem_goal goal, int facing)
{
    uint64_t one = gaps->rows[1];
    uint64_t two = gaps->rows[2];
    if (goal == GOAL_TETRIS)
        return facing == FACING_R ? one >> 1 & one & one << 1 & one << 2 : 0;
    if (facing == FACING_0 || facing == FACING_2)
        return goal == GOAL_DOUBLE ? gaps->rows[3] & (facing == FACING_0 ? one >> 1 : one << 1) : 0;
    uint64_t all = one >> 1 & two & one << 1;
    return goal == GOAL_TRIPLE ? all
                               : ((two & (one >> 1 | one << 1)) | (one >> 1 & one << 1)) & ~all;
}

/* Whether the last piece would clear the rows, could it get there. Far cheaper than finding out. */
static bool rows_are_ready(const struct field *field, enum problem_goal goal)
{
    struct gaps gaps = gaps_of(field);
    for (int facing = 0; facing < FACING_COUNT; facing++) {
        uint64_t rows = matching_rows(&gaps, goal, facing);
        if (!rows)
            continue;
        uint64_t fits[FIELD_WIDTH];
        reach_fits(field, mino_shapes[goal_piece(goal)][facing], fits);
        for (int x = 0; x < FIELD_WIDTH; x++)
            if (fits[x] & rows)
                return true;
    }
    return false;
}

static bool find_finish(const struct field *field, enum problem_goal goal, struct placement *out)
{
    struct placement placements[MAX_PLACEMENTS];
    int count = reach_list(field, goal_piece(goal), placements);
    for (int i = 0; i < count; i++) {
        if (goal != GOAL_TETRIS && placements[i].spin != SPIN_FULL)
            continue;
        struct field after = *field;
        if (field_lock(&after, placements[i]) == (int)goal) {
            *out = placements[i];
            return true;
        }
    }
    return false;
}

bool solver_finish(const struct field *field, enum problem_goal goal, struct placement *out)
{
    return rows_are_ready(field, goal) && find_finish(field, goal, out);
}

struct search {
    const struct problem *problem;
    struct field field;
    struct solution path;
    struct census census;
    bool stops_at_first;
};

static void judge(struct search *search)
{
    struct census *census = &search->census;
    if (!rows_are_ready(&search->field, search->problem->goal))
        return;
    if (!find_finish(&search->field, search->problem->goal, &search->path.finish)) {
        census->near_misses++;
    } else if (census->solutions++ == 0) {
        census->first = search->path;
        census->placements_to_first = census->placements;
    }
}

static void descend(struct search *search, int step)
{
    struct census *census = &search->census;
    if (step == search->problem->steps) {
        judge(search);
        return;
    }
    struct placement placements[MAX_PLACEMENTS];
    int count = reach_list(&search->field, search->problem->queue[step], placements);
    for (int i = 0; i < count && !(search->stops_at_first && census->solutions); i++) {
        bool repeats = i > 0 && placement_matches(placements[i], placements[i - 1]);
        if (repeats || placement_locks_out(placements[i]))
            continue;
        int64_t before = census->solutions;
        census->placements++;
        search->path.steps[step] = placements[i];
        field_toggle(&search->field, placements[i]);
        if (!field_full_rows(&search->field))
            descend(search, step + 1);
        field_toggle(&search->field, placements[i]);
        census->first_choices += step == 0;
        census->good_first_choices += step == 0 && census->solutions > before;
    }
}

struct census solver_census(const struct problem *problem)
{
    struct search search = {.problem = problem, .field = problem->field};
    descend(&search, 0);
    return search.census;
}

bool solver_has_shortcut(const struct problem *problem)
{
    for (unsigned kept = 0; kept < (1U << problem->steps) - 1; kept++) {
        struct problem part = {.goal = problem->goal};
        for (int i = 0; i < problem->steps; i++)
            if (kept >> i & 1)
                part.queue[part.steps++] = problem->queue[i];
        struct search search = {.problem = &part, .field = problem->field, .stops_at_first = true};
        descend(&search, 0);
        if (search.census.solutions)
            return true;
    }
    return false;
}

bool solver_adopt(struct problem *problem, const struct placement *steps, struct error *error)
{
    struct field field = problem->field;
    struct solution solution = {0};
    for (int i = 0; i < problem->steps; i++) {
        struct placement *step = &solution.steps[i];
        *step = steps[i];
        if (step->mino != problem->queue[i])
            return error_set(error, "step %d of the solution places %c, but the queue has %c",
                             i + 1, MINO_LETTERS[step->mino], MINO_LETTERS[problem->queue[i]]);
        if (!reach_find(&field, step) || placement_locks_out(*step))
            return error_set(error, "in step %d of the solution, %c cannot come to rest there",
                             i + 1, MINO_LETTERS[step->mino]);
        if (field_lock(&field, *step))
            return error_set(error, "step %d of the solution clears a row before the last piece",
                             i + 1);
    }
    if (!solver_finish(&field, problem->goal, &solution.finish))
        return error_set(error, "the solution does not allow the goal, a %s",
                         goal_name(problem->goal));
    problem->solution = solution;
    problem->is_solved = true;
    return true;
}
