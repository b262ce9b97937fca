#include "apps/tspin/json.h"

#include "apps/tspin/fumen.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

json_t *placement_to_json(struct placement placement)
{
    json_t *cells = json_array();
    for (int i = 0; i < MINO_CELLS; i++) {
        struct cell cell = placement_cell(placement, i);
        json_array_append_new(cells, json_pack("[ii]", cell.x, cell.y));
    }
    return json_pack("{s:s#, s:s#, s:i, s:i, s:o}", "piece", &MINO_LETTERS[placement.mino], 1,
                     "facing", &FACING_LETTERS[placement.facing], 1, "x", placement.x, "y",
                     placement.y, "cells", cells);
}

json_t *placements_to_json(const struct placement *placements, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, placement_to_json(placements[i]));
    return list;
}

/* The position among `letters` of a member that is one letter, or -1. */
static int member_letter(const json_t *object, const char *key, const char *letters)
{
    const char *text = member_text(object, key);
    const char *found = text && strlen(text) == 1 ? strchr(letters, *text) : NULL;
    return found ? (int)(found - letters) : -1;
}

/* A whole number below `limit`, or -1. */
static int member_index(const json_t *object, const char *key, int limit)
{
    const json_t *value = json_object_get(object, key);
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < limit && number == floor(number) ? (int)number : -1;
}

bool placement_from_json(const json_t *object, struct placement *out, struct error *error)
{
    int mino = member_letter(object, "piece", MINO_LETTERS);
    int facing = member_letter(object, "facing", FACING_LETTERS);
    int x = member_index(object, "x", FIELD_WIDTH);
    int y = member_index(object, "y", FIELD_HEIGHT);
    if (mino < 0 || facing < 0 || x < 0 || y < 0)
        return error_set(error, "a placement needs a \"piece\" of " MINO_LETTERS
                                ", a \"facing\" of " FACING_LETTERS
                                ", and an \"x\" and a \"y\" within the field");
    *out = (struct placement){.mino = mino, .facing = facing, .x = (int8_t)x, .y = (int8_t)y};
    return true;
}

json_t *field_to_json(const struct field *field)
{
    json_t *rows = json_array();
    for (int y = rows_height(field_used_rows(field)) - 1; y >= 0; y--) {
        char row[FIELD_WIDTH];
        for (int x = 0; x < FIELD_WIDTH; x++)
            row[x] = field_filled(field, x, y) ? '#' : '.';
        json_array_append_new(rows, json_stringn(row, sizeof row));
    }
    return rows;
}

static bool field_from_json(const json_t *rows, struct field *field, struct error *error)
{
    if (!json_is_array(rows) || json_array_size(rows) > FIELD_HEIGHT)
        return error_set(error,
                         "a problem needs a \"fumen\", or a \"field\": a list of up to %d "
                         "rows from the top",
                         FIELD_VISIBLE);
    *field = (struct field){0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *row = json_string_value(json_array_get(rows, i));
        if (!row || strlen(row) != FIELD_WIDTH || strspn(row, "#.") != FIELD_WIDTH)
            return error_set(error, "row %zu of the field must be %d of the characters # and .",
                             i + 1, FIELD_WIDTH);
        for (int x = 0; x < FIELD_WIDTH; x++)
            field->columns[x] = field->columns[x] << 1 | (row[x] == '#');
    }
    return problem_check_field(field, error);
}

json_t *queue_to_json(const uint8_t *queue, int count)
{
    char letters[count + 1];
    for (int i = 0; i < count; i++)
        letters[i] = MINO_LETTERS[queue[i]];
    letters[count] = '\0';
    return json_string(letters);
}

json_t *problem_to_json(const struct problem *problem)
{
    char id[PROBLEM_ID_SIZE];
    json_t *steps =
        problem->is_solved ? placements_to_json(problem->solution.steps, problem->steps) : NULL;
    return json_pack("{s:s, s:s, s:o, s:o, s:o?, s:o?}", "id", problem_id(problem, id), "goal",
                     goal_name(problem->goal), "field", field_to_json(&problem->field), "queue",
                     queue_to_json(problem->queue, problem->steps), "solution", steps, "finish",
                     steps ? placement_to_json(problem->solution.finish) : NULL);
}

json_t *problem_describe(const struct problem *problem, const struct features *features)
{
    json_t *values = json_object();
    for (int i = 0; i < FEATURE_COUNT; i++) {
        double value = features->values[i];
        json_object_set_new(values, feature_name(i),
                            isnan(value) ? json_null() : json_integer((json_int_t)value));
    }
    struct fumen fumen = fumen_of_problem(problem);
    struct bytes text = {0};
    fumen_encode(&fumen, &text);
    json_t *object = problem_to_json(problem);
    json_object_set(object, "solutions", json_object_get(values, feature_name(FEATURE_SOLUTIONS)));
    json_object_set_new(object, "features", values);
    json_object_set_new(object, "fumen", json_string(bytes_text(&text)));
    bytes_free(&text);
    return object;
}

static bool solution_from_json(const json_t *list, struct problem *problem, struct error *error)
{
    struct placement steps[PROBLEM_MAX_STEPS];
    if (!json_is_array(list) || json_array_size(list) != (size_t)problem->steps)
        return error_set(error,
                         "the \"solution\" must list a placement for each of the %d pieces "
                         "of the queue, or be left out",
                         problem->steps);
    for (int i = 0; i < problem->steps; i++)
        if (!placement_from_json(json_array_get(list, (size_t)i), &steps[i], error))
            return false;
    return solver_adopt(problem, steps, error);
}

/* NULL for a member that is null. */
static const json_t *member_given(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

bool problem_from_json(const json_t *object, struct problem *problem, struct error *error)
{
    static const char *const texts[] = {"goal", "queue", "fumen"};
    for (int i = 0; i < COUNT_OF(texts); i++)
        if (member_given(object, texts[i]) && !member_text(object, texts[i]))
            return error_set(error, "the \"%s\" must be a string", texts[i]);
    const char *goal = member_text(object, "goal");
    const char *queue = member_text(object, "queue");
    const char *text = member_text(object, "fumen");
    const json_t *field = member_given(object, "field");
    const json_t *solution = member_given(object, "solution");
    if ((goal && !goal_parse(goal, &problem->goal, error)) ||
        (queue && !problem_set_queue(problem, queue, error)))
        return false;
    struct fumen fumen;
    if (text && !field
            ? !fumen_decode(text, &fumen, error) || !fumen_to_problem(&fumen, problem, error)
            : !field_from_json(field, &problem->field, error))
        return false;
    if (!queue && problem->steps == 0 && !problem->is_solved)
        return error_set(error, "this field comes without a queue; give one as in "
                                "\"queue\": \"LS\", or with tspin features --queue LS");
    return !solution || solution_from_json(solution, problem, error);
}
