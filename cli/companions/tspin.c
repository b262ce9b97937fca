/* marathon-tspin: the sub-commands of `marathon tspin` that need XGBoost or a web server. */
#include "cli/tspin/tspin.h"

#include "apps/tspin/predictor/model.h"
#include "apps/tspin/trainer/trainer.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *text_or(const struct call *call, const char *flag, const char *otherwise)
{
    const char *text = call_text(call, flag);
    return text ? text : otherwise;
}

static bool gather_ratings(struct call *call, struct problem_ratings *ratings)
{
    const char *player = call_text(call, "--player");
    for (int i = 0; i == 0 || i < call->operand_count; i++) {
        const char *path = call->operand_count ? call->operands[i] : TSPIN_DEFAULT_LOG;
        if (!ratings_read(ratings, path, player, &call->error))
            return false;
    }
    int interest = ratings_count(ratings, TARGET_INTEREST);
    int difficulty = ratings_count(ratings, TARGET_DIFFICULTY);
    if (interest >= MODEL_FOLDS || difficulty >= MODEL_FOLDS)
        return true;
    return error_set(
        &call->error,
        "fitting needs %d rated problems, and there are %d%s%s; rate more with marathon "
        "tspin train",
        MODEL_FOLDS, interest > difficulty ? interest : difficulty, player ? " by " : "",
        player ? player : "");
}

static void print_table(const struct validation *validations)
{
    puts("target      problems  ratings    MAE   SMAPE  baseline MAE  baseline SMAPE");
    for (int target = 0; target < TARGET_COUNT; target++) {
        const struct validation *row = &validations[target];
        if (row->problems)
            printf("%-10s  %8d %8d %6.3f %6.2f%% %13.3f %14.2f%%\n", target_name(target),
                   row->problems, row->ratings, row->model.mae, row->model.smape, row->baseline.mae,
                   row->baseline.smape);
    }
    printf("\nErrors are of %d-fold cross-validation. The baseline predicts the mean.\n",
           MODEL_FOLDS);
}

static bool print_json(const struct validation *validations, struct error *error)
{
    json_t *report = json_object();
    for (int target = 0; target < TARGET_COUNT; target++) {
        const struct validation *row = &validations[target];
        if (row->problems)
            json_object_set_new(report, target_name(target),
                                json_pack("{s:i, s:i, s:f, s:f, s:f, s:f}", "problems",
                                          row->problems, "ratings", row->ratings, "mae",
                                          row->model.mae, "smape", row->model.smape, "baseline_mae",
                                          row->baseline.mae, "baseline_smape",
                                          row->baseline.smape));
    }
    bool printed = tspin_print_line(report, error);
    json_decref(report);
    return printed;
}

static bool fit_target(struct tspin_model *model, const struct problem_ratings *ratings,
                       enum rating_target target, struct validation *validation,
                       struct error *error)
{
    if (ratings_count(ratings, target) < MODEL_FOLDS) {
        fprintf(stderr, "Fewer than %d problems are rated for %s, so the model leaves it out.\n",
                MODEL_FOLDS, target_name(target));
        return true;
    }
    if (!model_validate(ratings, target, validation, error))
        return false;
    if (validation->model.mae >= validation->baseline.mae)
        fprintf(stderr, "For %s, the model does no better than the mean. More ratings may help.\n",
                target_name(target));
    return model_fit(model, ratings, target, error);
}

static int run_fit(struct call *call)
{
    const char *output = text_or(call, "--output", TSPIN_DEFAULT_MODEL);
    struct problem_ratings ratings = {0};
    struct tspin_model model = {0};
    struct validation validations[TARGET_COUNT] = {0};
    bool done = model_may_replace(output, call_text(call, "--fresh"), &call->error) &&
                gather_ratings(call, &ratings);
    for (int target = 0; done && target < TARGET_COUNT; target++)
        done = fit_target(&model, &ratings, target, &validations[target], &call->error);
    done = done && model_save(&model, output, &call->error);
    if (done)
        fprintf(stderr, "Wrote %s\n", output);
    if (done && strcmp(text_or(call, "--format", "text"), "json") == 0)
        done = print_json(validations, &call->error);
    else if (done)
        print_table(validations);
    model_free(&model);
    ratings_free(&ratings);
    return done ? EXIT_DONE : call_fail(call);
}

struct ranked {
    json_t *object;
    double value;
    int position;
};

static int compare_ranked(const void *a, const void *b)
{
    const struct ranked *left = a;
    const struct ranked *right = b;
    if (left->value != right->value)
        return left->value > right->value ? -1 : 1;
    return left->position - right->position;
}

/* Adds the predictions to each of the problems, and sorts them. */
static bool rank(const struct tspin_model *model, enum rating_target by,
                 const struct features *features, struct ranked *problems, int count,
                 struct error *error)
{
    double *values = memory_alloc((size_t)count, sizeof *values);
    bool done = true;
    for (enum rating_target target = 0; done && target < TARGET_COUNT; target++) {
        if (!model_knows(model, target))
            continue;
        char key[32];
        snprintf(key, sizeof key, "predicted_%s", target_name(target));
        done = model_predict(model, target, features, count, values, error);
        for (int i = 0; done && i < count; i++) {
            json_object_set_new(problems[i].object, key,
                                json_real((int)(values[i] * 1e4 + 0.5) / 1e4));
            problems[i].value = target == by ? values[i] : problems[i].value;
        }
    }
    free(values);
    qsort(problems, (size_t)count, sizeof *problems, compare_ranked);
    return done;
}

static bool print_ranked(struct call *call, const struct tspin_model *model, enum rating_target by,
                         int64_t top)
{
    const char *path = call->operands[1];
    struct json_lines lines;
    bool done = json_lines_read_whole(path, &lines, &call->error);
    size_t count = json_array_size(lines.objects);
    struct features *features = pool_alloc(&call->registry->pool, count, sizeof *features);
    struct ranked *problems = pool_alloc(&call->registry->pool, count, sizeof *problems);
    for (size_t i = 0; done && i < count; i++) {
        struct problem problem = {.goal = GOAL_DOUBLE};
        problems[i] = (struct ranked){json_array_get(lines.objects, i), .position = (int)i};
        done = problem_from_json(problems[i].object, &problem, &call->error) ||
               error_locate(&call->error, path, lines.numbers[i]);
        if (done)
            features[i] = features_by_solving(&problem);
    }
    done = done && rank(model, by, features, problems, (int)count, &call->error);
    for (size_t i = 0; done && i < count && i < (size_t)top; i++)
        done = tspin_print_line(problems[i].object, &call->error);
    json_lines_free(&lines);
    return done;
}

static int run_predict(struct call *call)
{
    const char *name = text_or(call, "--by", target_name(TARGET_INTEREST));
    enum rating_target by =
        strcmp(name, target_name(TARGET_INTEREST)) == 0 ? TARGET_INTEREST : TARGET_DIFFICULTY;
    int64_t top = INT32_MAX;
    struct tspin_model model = {0};
    bool done = call_integer(call, "--top", 1, INT32_MAX, &top) &&
                model_load(&model, call->operands[0], &call->error) &&
                (model_knows(&model, by) ||
                 error_set(&call->error, "%s does not predict %s; choose the other with --by",
                           call->operands[0], name)) &&
                print_ranked(call, &model, by, top);
    model_free(&model);
    return done ? EXIT_DONE : call_fail(call);
}

static int run_train(struct call *call)
{
    int64_t port = 0;
    int64_t seed = 1;
    int64_t count = 0;
    struct trainer_settings settings = {.log = text_or(call, "--log", TSPIN_DEFAULT_LOG),
                                        .player = call_text(call, "--player"),
                                        .problems = call_text(call, "--problems"),
                                        .model = call_text(call, "--model")};
    if (!call_integer(call, "--port", 0, UINT16_MAX, &port) ||
        !call_integer(call, "--seed", 0, INT64_MAX, &seed) ||
        !call_integer(call, "--count", 1, 1000, &count) ||
        !call_real(call, "--seconds", 0.5, 3600, &settings.seconds))
        return call_fail(call);
    settings.port = (int)port;
    settings.seed = (uint64_t)seed;
    settings.count = (int)count;
    signal(SIGXFSZ, SIG_IGN); /* the page reports a log that cannot grow, as on a full disk */
    return trainer_run(&settings, call->registry, &call->error) ? EXIT_DONE : call_fail(call);
}

int main(int argc, char **argv)
{
    struct command parts[] = {tspin_fit_command, tspin_predict_command, tspin_train_command};
    int (*const runs[])(struct call *) = {run_fit, run_predict, run_train};
    for (int i = 0; argc > 1 && i < COUNT_OF(parts); i++) {
        parts[i].run = runs[i];
        if (strcmp(strchr(parts[i].name, ' ') + 1, argv[1]) == 0)
            return command_execute(&parts[i], argc - 2, argv + 2);
    }
    fputs("This program is a part of marathon; see marathon tspin --help\n", stderr);
    return EXIT_BAD_INPUT;
}
