#include "apps/tspin/ratings.h"

#include "apps/tspin/log.h"
#include "base/memory.h"

#include <stdlib.h>

const char *target_name(enum rating_target target)
{
    return target == TARGET_INTEREST ? "interest" : "difficulty";
}

static struct rated_problem *find_or_add(struct problem_ratings *ratings, struct problem *problem)
{
    uint64_t key = problem_key(problem);
    for (int i = 0; i < ratings->count; i++)
        if (ratings->problems[i].key == key)
            return &ratings->problems[i];
    ratings->problems =
        memory_extend(ratings->problems, (size_t)ratings->count, sizeof *ratings->problems);
    struct rated_problem *rated = &ratings->problems[ratings->count++];
    *rated = (struct rated_problem){.key = key, .features = features_by_solving(problem)};
    return rated;
}

static bool read_values(const json_t *record, double values[TARGET_COUNT], struct error *error)
{
    for (int target = 0; target < TARGET_COUNT; target++) {
        const json_t *value = json_object_get(record, target_name(target));
        values[target] = json_number_value(value);
        if (value && !json_is_null(value) &&
            (values[target] < RATING_LOWEST || values[target] > RATING_HIGHEST))
            return error_set(error, "\"%s\" must be a number from %d to %d, without quotes",
                             target_name(target), RATING_LOWEST, RATING_HIGHEST);
    }
    return true;
}

bool ratings_add(struct problem_ratings *ratings, const json_t *record, struct error *error)
{
    double values[TARGET_COUNT] = {0};
    double replaced[TARGET_COUNT] = {0};
    if (!read_values(record, values, error) ||
        !read_values(json_object_get(record, "replaces"), replaced, error))
        return false;
    if (values[TARGET_INTEREST] == 0 && values[TARGET_DIFFICULTY] == 0)
        return true;
    const json_t *inner = json_object_get(record, "problem");
    struct problem problem = {.goal = GOAL_DOUBLE};
    if (!problem_from_json(inner ? inner : record, &problem, error))
        return false;
    struct rated_problem *rated = find_or_add(ratings, &problem);
    if (rated->features.values[FEATURE_SOLUTIONS] == 0)
        return error_set(error, "this rated problem has no solution; check its queue and goal");
    for (int target = 0; target < TARGET_COUNT; target++) {
        if (replaced[target] > 0 && rated->counts[target] > 0) {
            rated->sums[target] -= replaced[target];
            rated->counts[target]--;
        }
        rated->sums[target] += values[target];
        rated->counts[target] += values[target] > 0;
    }
    return true;
}

bool ratings_read(struct problem_ratings *ratings, const char *path, const char *player,
                  struct error *error)
{
    struct json_lines lines;
    bool done = log_read(path, &lines, error);
    /* A crash may cut a log short. In a file that a person wrote, that is a slip. */
    const json_t *first = json_array_get(lines.objects, 0);
    if (done && first && !member_text(first, "kind"))
        done = json_lines_check_whole(&lines, path, error);
    for (size_t i = 0; done && i < json_array_size(lines.objects); i++) {
        const json_t *record = json_array_get(lines.objects, i);
        bool is_rating = !member_text(record, "kind") || member_is(record, "kind", "rating");
        if (is_rating && (!player || member_is(record, "player", player)))
            done =
                ratings_add(ratings, record, error) || error_locate(error, path, lines.numbers[i]);
    }
    json_lines_free(&lines);
    return done;
}

int ratings_count(const struct problem_ratings *ratings, enum rating_target target)
{
    int count = 0;
    for (int i = 0; i < ratings->count; i++)
        count += ratings->problems[i].counts[target] > 0;
    return count;
}

void ratings_free(struct problem_ratings *ratings)
{
    free(ratings->problems);
    *ratings = (struct problem_ratings){0};
}
