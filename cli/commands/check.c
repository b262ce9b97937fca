#include "base/file.h"
#include "base/text.h"
#include "cli/playing.h"
#include "engines/check/conformance.h"
#include "engines/check/plugin_check.h"
#include "engines/check/python_check.h"
#include "engines/check/rule_check.h"
#include "results/store/combine.h"
#include "tourney/concepts/static.h"
#include "tourney/config/config.h"
#include "tourney/plan/estimate.h"
#include "tourney/plan/plan.h"
#include "tourney/plan/probe.h"
#include "tourney/play/openings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MATCHES_LISTED = 40, VARIANTS_CHECKED = 8 };

static const double seconds_to_estimate = 2;

/* Of a game in Python that is compiled, `compared` grows by the moves that were played both ways.
 */
static bool check_variant(struct call *call, const char *pinned, int *compared)
{
    struct variant *variant = variant_open_pinned(call->registry, pinned, &call->error);
    bool conforms = variant &&
                    (!python_game_is_compiled(variant) ||
                     python_game_compare(variant, compared, &call->error)) &&
                    conformance_check_variant(variant, 1, &call->error) &&
                    static_concepts_of(variant, (float[MAX_STATIC_CONCEPTS]){0}, &call->error);
    variant_close(variant);
    return conforms;
}

/* Built-in games are checked by the project's tests, and a user's are checked here. */
static bool check_own_games(struct call *call, const struct experiment *plan)
{
    for (int row = 0, checked = 0; row < plan->variant_count && checked < VARIANTS_CHECKED; row++) {
        const struct recipe *recipe = plan->variants[row].recipe;
        const struct registry_entry *entry =
            registry_find(call->registry, ENGINE_GAME, recipe->name, &call->error);
        if (entry && !entry->origin && strcmp(recipe->name, "rules") != 0 &&
            strcmp(recipe->name, "python") != 0)
            continue;
        if (!check_variant(call, recipe->pinned, &(int){0}))
            return false;
        checked++;
    }
    return true;
}

static void list_open_matches(const struct store *store, int most)
{
    const struct experiment *experiment = &store->experiment;
    int listed = 0;
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        struct standing standing = count_match_standing(experiment, match);
        if (!shard_holds(store->shard, experiment, row) || !standing.matches[MATCH_UNFINISHED] ||
            listed++ >= most)
            continue;
        char count[NUMBER_TEXT_SIZE];
        char *name = match_describe(experiment, match);
        printf("  %s: %s trials", name, text_from_count(standing.trials_to_play, count));
        if (standing.trials_to_redo > 0)
            printf(", and %s to replay", text_from_count(standing.trials_to_redo, count));
        putchar('\n');
        free(name);
    }
    if (listed > most)
        printf("  and %d more; --all lists them\n", listed - most);
}

static void print_work(const struct store *store, const char *output, int most)
{
    struct standing standing = count_standing(&store->experiment, store->shard);
    int open = standing.matches[MATCH_UNFINISHED];
    char trials[NUMBER_TEXT_SIZE];
    if (standing.trials_counted > 0)
        printf("%s holds %s of its trials.\n", output,
               text_from_count(standing.trials_counted, trials));
    if (open == 0) {
        puts("Nothing is left to play.");
        return;
    }
    printf("To play: %s%s trials of %d match%s",
           store->experiment.settings.stop.kind == STOP_NEVER ? "" : "at most ",
           text_from_count(standing.trials_to_play, trials), open, open == 1 ? "" : "es");
    if (standing.trials_to_redo > 0)
        printf(", and %s to replay", text_from_count(standing.trials_to_redo, trials));
    puts(".");
    list_open_matches(store, most);
}

static void print_reuse(const struct store *store)
{
    const struct experiment *plan = &store->experiment;
    int64_t count = openings_count(&plan->settings, &store->inputs);
    for (int row = 0; row < plan->match_count && count > 0; row++) {
        const struct match *match = &plan->matches[row];
        if (!match->active || match->target <= count * match->seats)
            continue;
        char numbers[3][NUMBER_TEXT_SIZE];
        printf("The %s opening%s out after %s of a match's %s trials, and then come%s again%s\n",
               text_from_count(count, numbers[0]), count == 1 ? " runs" : "s run",
               text_from_count(count * match->seats, numbers[1]),
               text_from_count(match->target, numbers[2]), count == 1 ? "s" : "",
               plan->settings.opening_plies > 0
                   ? ", with new random moves."
                   : ".\nIf the agents then repeat their games, those add no evidence.");
        return;
    }
}

static bool print_cost(struct call *call, const struct store *store)
{
    struct cost cost;
    char time[NUMBER_TEXT_SIZE];
    if (!experiment_estimate(&store->experiment, store->shard, call->registry, seconds_to_estimate,
                             &cost, &call->error))
        return false;
    if (cost.matches_sampled == 0)
        return true;
    printf("Estimate: %s %.3g core-hours (%s on one core), and a file of about %.*f MB.\n",
           cost.is_lower_bound ? "more than" : "about", cost.cpu_seconds / 3600,
           text_from_seconds(cost.cpu_seconds, time), cost.file_bytes < 10e6,
           cost.file_bytes / 1e6);
    printf("Memory: %s %.0f MB for each worker.\n", cost.is_lower_bound ? "at least" : "about",
           cost.worker_bytes / 1e6);
    if (cost.is_lower_bound)
        puts("Some trials were too long to time here; marathon run --for 5m shows the time left.");
    return true;
}

static bool check_stored_tuning(struct call *call, const char *output)
{
    struct tuning_preview preview;
    if (!playing_preview_tuning(call, output, &preview))
        return false;
    printf("%s holds %d of the tuning's %d rounds%s.\n", output, preview.rounds_done,
           preview.rounds, preview.is_done ? ", and its confirmation" : "");
    return true;
}

static bool check_config(struct call *call, const char *path)
{
    struct store store;
    const char *output = NULL;
    store_open(&store);
    const struct experiment *plan = &store.experiment;
    bool valid = playing_output(call, path, &output) && playing_shard(call, &store.shard) &&
                 plan_from_config(&store.experiment, (struct planner){call->registry, stderr}, path,
                                  &call->error) &&
                 check_own_games(call, plan) && store_check_output(output, &call->error);
    if (valid)
        printf("%s: %d variant%s, %d agent%s, %d match%s.\n", path, plan->variant_count,
               plan->variant_count == 1 ? "" : "s", plan->agent_count,
               plan->agent_count == 1 ? "" : "s", plan->match_count,
               plan->match_count == 1 ? "" : "es");
    /* The default output may be an old file that has nothing to do with this check. */
    struct resumption resumption = {.path = call_text(call, "--output"), .notices = stdout};
    if (valid && resumption.path && config_has_tune(path)) {
        valid = check_stored_tuning(call, output);
        resumption.path = NULL;
    }
    valid = valid && store_resume(&store, call->registry, &resumption, &call->error) &&
            experiment_probe(&store.experiment, call->registry, &(struct budget){0}, &call->error);
    if (valid)
        print_work(&store, output, call_text(call, "--all") ? ANY_NUMBER : MATCHES_LISTED);
    if (valid)
        print_reuse(&store);
    valid = valid && print_cost(call, &store);
    store_close(&store);
    return valid;
}

static bool check_rule_file(struct call *call, const struct spec *spec)
{
    struct recipe recipe;
    struct recipe_source source = {.registry = call->registry, .kind = ENGINE_GAME};
    bool valid = rules_check(spec_get(spec, "file"), stderr, &call->error) &&
                 recipe_resolve(&recipe, spec->pool, source, spec, &call->error) &&
                 check_variant(call, recipe.pinned, &(int){0});
    if (valid)
        printf("%s: the rules compile, and pass the conformance checks.\n", call->operands[0]);
    return valid;
}

static bool check_python_game(struct call *call, const struct spec *spec)
{
    struct recipe recipe;
    struct recipe_source source = {.registry = call->registry, .kind = ENGINE_GAME};
    int compared = 0;
    char count[NUMBER_TEXT_SIZE];
    if (!recipe_resolve(&recipe, spec->pool, source, spec, &call->error) ||
        !check_variant(call, recipe.pinned, &compared))
        return false;
    printf("%s: the game passes the conformance checks%s.\n", call->operands[0],
           compared ? "" : ", as plain Python");
    if (compared)
        printf("Compiled and plain Python agree over %s random moves.\n",
               text_from_count(compared, count));
    return true;
}

/* A Python file's path, or the spec of a game in Python or in a rule file. */
static bool names_own_game(const char *text, struct pool *pool, struct spec *spec)
{
    struct error unused;
    const char *extension = strrchr(text, '.');
    *spec = (struct spec){.pool = pool, .name = "python"};
    if (file_exists(text))
        return extension && strcmp(extension, ".py") == 0 && spec_set(spec, "file", text, &unused);
    return spec_parse(spec, pool, text, &unused) &&
           (strcmp(spec->name, "python") == 0 ||
            (strcmp(spec->name, "rules") == 0 && spec_get(spec, "file")));
}

static int run(struct call *call)
{
    const char *path = call->operands[0];
    struct spec spec;
    if (names_own_game(path, &call->registry->pool, &spec)) {
        bool is_python = strcmp(spec.name, "python") == 0;
        return (is_python ? check_python_game : check_rule_file)(call, &spec) ? EXIT_DONE
                                                                              : call_fail(call);
    }
    spec = (struct spec){.pool = &call->registry->pool, .name = "rules"};
    struct bytes content = {0};
    /* A pipe can be read only once, so it is taken for a config. */
    struct stat status;
    bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    bool valid = is_pipe || file_read(path, &content, &call->error);
    const char *text = bytes_text(&content);
    if (valid && strncmp(text, "\177ELF", 4) == 0)
        valid = plugin_check(call->registry, path, stdout, &call->error);
    else if (valid && rules_recognise(text, content.size))
        valid = spec_set(&spec, "file", path, &call->error) && check_rule_file(call, &spec);
    else if (valid)
        valid = check_config(call, path);
    bytes_free(&content);
    fflush(stdout);
    return valid ? EXIT_DONE : call_fail(call);
}

static const struct flag flags[] = {
    {"--output", "FILE", "a results file to go on from; it is only read", "-o"},
    SHARD_FLAG,
    {"--all", NULL, "list every match that would be played"},
};

const struct command check_command = {
    .name = "check",
    .operands = "CONFIG",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "check a config, and say what it would play and cost",
    .details =
        "Given a game in Python, a rule file or a plugin instead, it checks the games in that.",
    .example = "marathon check budgets.cfg -o budgets.h5\n"
               "marathon check my-game.py:size=5\n"
               "marathon check my-game.rules",
    COMMAND_FLAGS(flags),
    .plays_here = true,
    .uses_engines = true,
    .run = run,
};
