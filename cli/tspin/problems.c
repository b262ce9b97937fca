/* `tspin generate` and `tspin features`, which need no heavy library. */
#include "cli/tspin/tspin.h"

#include "apps/tspin/generator.h"
#include "apps/tspin/json.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>

bool tspin_print_line(const json_t *object, struct error *error)
{
    struct bytes line = {0};
    json_lines_put(&line, object);
    bool printed = fwrite(line.data, 1, line.size, stdout) == line.size ||
                   error_fail(error, "cannot write the output: %s", strerror(errno));
    bytes_free(&line);
    return printed;
}

static bool read_goal(struct call *call, enum problem_goal *goal)
{
    const char *name = call_text(call, "--goal");
    return goal_parse(name ? name : goal_name(GOAL_DOUBLE), goal, &call->error);
}

static bool print_next(struct generator *generator, int64_t seed, struct error *error)
{
    struct problem problem;
    struct census census;
    if (!generator_next(generator, &problem, &census, error))
        return false;
    struct features features = features_of(&problem, &census);
    json_t *object = problem_describe(&problem, &features);
    json_object_set_new(object, "seed", json_integer(seed));
    bool printed = tspin_print_line(object, error);
    json_decref(object);
    return printed;
}

static int run_generate(struct call *call)
{
    int64_t steps = 2;
    int64_t count = 10;
    int64_t seed = 1;
    struct key_set made = {0};
    struct generator generator = {.unique = call_text(call, "--unique") != NULL, .made = &made};
    bool done = call_integer(call, "--steps", 1, PROBLEM_MAX_STEPS, &steps) &&
                call_integer(call, "--count", 1, 100000000, &count) &&
                call_integer(call, "--seed", 0, INT64_MAX, &seed) &&
                read_goal(call, &generator.goal);
    generator.steps = (int)steps;
    generator.rng = rng_seeded((uint64_t)seed);
    for (int64_t i = 0; done && i < count; i++)
        done = print_next(&generator, seed, &call->error);
    key_set_free(&made);
    return done ? EXIT_DONE : call_fail(call);
}

static const struct flag generate_flags[] = {
    {"--steps", "N", "pieces before the last one, from 1 to 4 (default 2)"},
    {"--count", "N", "how many problems (default 10)"},
    {"--seed", "N", "the same seed gives the same problems (default 1)"},
    {"--goal", GOAL_NAMES, "a T-spin Double (the default), a Triple, or four rows with an I"},
    {"--unique", NULL, "keep only problems with exactly one solution"},
};

const struct command tspin_generate_command = {
    .name = "tspin generate",
    .operands = "",
    .summary = "make problems, as JSON Lines",
    .details =
        "The problems are solvable, need all their pieces, and differ even as mirror images.",
    .example = "marathon tspin generate --steps 2 --count 100 --seed 1 > problems.jsonl\n"
               "marathon tspin generate --goal triple --steps 3 --unique",
    COMMAND_FLAGS(generate_flags),
    .run = run_generate,
};

/* Members that we do not write, such as ratings, are passed on. */
static bool describe(json_t *object, struct problem problem, json_t *described, struct error *error)
{
    if (!problem_from_json(object, &problem, error))
        return false;
    struct features features = features_by_solving(&problem);
    json_t *description = problem_describe(&problem, &features);
    json_object_update_missing(description, object);
    json_array_append_new(described, description);
    return true;
}

static bool describe_operand(const char *operand, struct problem given, json_t *described,
                             struct error *error)
{
    if ((strchr(operand, '@') || strstr(operand, "%40")) && !file_exists(operand)) {
        json_t *object = json_pack("{s:s}", "fumen", operand);
        bool done = describe(object, given, described, error);
        json_decref(object);
        return done;
    }
    struct json_lines lines;
    bool done = json_lines_read_whole(operand, &lines, error);
    for (size_t i = 0; done && i < json_array_size(lines.objects); i++)
        done = describe(json_array_get(lines.objects, i), given, described, error) ||
               error_locate(error, operand, lines.numbers[i]);
    json_lines_free(&lines);
    return done;
}

static int run_features(struct call *call)
{
    struct problem given = {0};
    const char *queue = call_text(call, "--queue");
    json_t *described = json_array();
    bool done =
        read_goal(call, &given.goal) && problem_set_queue(&given, queue ? queue : "", &call->error);
    for (int i = 0; done && i < call->operand_count; i++)
        done = describe_operand(call->operands[i], given, described, &call->error);
    for (size_t i = 0; done && i < json_array_size(described); i++)
        done = tspin_print_line(json_array_get(described, i), &call->error);
    json_decref(described);
    return done ? EXIT_DONE : call_fail(call);
}

static const struct flag features_flags[] = {
    {"--queue", "PIECES", "for a field that comes without one, as in LS; leave out the last piece"},
    {"--goal", GOAL_NAMES, "for a problem that comes without one (default double)"},
};

const struct command tspin_features_command = {
    .name = "tspin features",
    .operands = "FUMEN|FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "solve problems, and print them with their features",
    .details =
        "A file, or - for standard input, has a problem or a fumen on each line. The pieces\n"
        "that a fumen's pages lock are the queue and its solution.",
    .example = "marathon tspin features 'v115@HhA8EeE8DeF8AeF8AeA8JeAgH' --queue LS\n"
               "marathon tspin features problems.jsonl",
    COMMAND_FLAGS(features_flags),
    .run = run_features,
};
