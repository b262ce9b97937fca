#include "apps/tspin/trainer/desk.h"

#include "base/clock.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool add_problem(struct desk *desk, const json_t *object, struct error *error)
{
    struct problem problem = {.goal = GOAL_DOUBLE};
    if (!problem_from_json(object, &problem, error))
        return false;
    if (!problem.is_solved)
        features_by_solving(&problem);
    if (!problem.is_solved || problem.steps == 0)
        return error_set(error, "this problem has no %s, so it cannot be set",
                         problem.steps ? "solution" : "queue");
    desk->problems = memory_extend(desk->problems, (size_t)desk->problem_count, sizeof problem);
    desk->problems[desk->problem_count++] = problem;
    return true;
}

static bool load_problems(struct desk *desk, const char *path, struct error *error)
{
    struct json_lines lines;
    bool done = json_lines_read_whole(path, &lines, error);
    for (size_t i = 0; done && i < json_array_size(lines.objects); i++)
        done = add_problem(desk, json_array_get(lines.objects, i), error) ||
               error_locate(error, path, lines.numbers[i]);
    json_lines_free(&lines);
    return done;
}

static bool load_model(struct desk *desk, const char *path, struct error *error)
{
    return model_load(&desk->group_model, path, error) &&
           (model_knows(&desk->group_model, TARGET_INTEREST) ||
            error_set(error, "%s does not predict interest; fit it to such ratings", path));
}

static bool check_player(const char *name, struct error *error)
{
    size_t size = name ? strlen(name) : 0;
    return (size > 0 && size < PLAYER_NAME_SIZE && text_valid_prefix(name, size) == size) ||
           error_set(error, "give a player's name of 1 to %d bytes of UTF-8", PLAYER_NAME_SIZE - 1);
}

static bool check_settings(const struct trainer_settings *settings, struct error *error)
{
    if (settings->problems && settings->model)
        return error_set(error, "--model picks among generated problems, not those of --problems; "
                                "rank the file with marathon tspin predict instead");
    return !settings->player || check_player(settings->player, error);
}

bool desk_open(struct desk *desk, const struct trainer_settings *settings,
               struct registry *registry, struct error *error)
{
    *desk = (struct desk){.settings = settings, .registry = registry, .log.descriptor = -1};
    if (check_settings(settings, error) &&
        (!settings->problems || load_problems(desk, settings->problems, error)) &&
        (!settings->model || load_model(desk, settings->model, error)) &&
        log_open(&desk->log, settings->log, error))
        return true;
    desk_close(desk);
    return false;
}

void desk_close(struct desk *desk)
{
    log_close(&desk->log);
    model_free(&desk->group_model);
    free(desk->problems);
}

const char *request_player(const json_t *request, struct error *error)
{
    const char *player = member_text(request, "player");
    return check_player(player, error) ? player : NULL;
}

bool desk_admit(const struct desk *desk, const json_t *request, int number, struct visit *out,
                struct error *error)
{
    const char *player = request_player(request, error);
    if (!player)
        return false;
    uint64_t seed = hash_text(desk->settings->seed, player);
    out->seed = hash_join(hash_join(seed, json_array_size(desk->log.records)), (uint64_t)number);
    snprintf(out->player, sizeof out->player, "%s", player);
    snprintf(out->ticket, sizeof out->ticket, "%016" PRIx64,
             hash_join(out->seed, (uint64_t)time(NULL)));
    return true;
}

bool desk_ratings(const struct desk *desk, const char *player, struct problem_ratings *ratings,
                  struct error *error)
{
    for (size_t i = 0; i < json_array_size(desk->log.records); i++) {
        const json_t *record = json_array_get(desk->log.records, i);
        if (record_is(record, "rating", player) && !ratings_add(ratings, record, error))
            return error_prefix(error, "%s, record %zu: ", desk->log.path, i + 1);
    }
    return true;
}

double seconds_since(double start)
{
    return round((clock_now() - start) * 1000) / 1000;
}
