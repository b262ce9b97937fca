#include "apps/tspin/predictor/model.h"

#include "base/file.h"
#include "base/input.h"
#include "base/lines.h"
#include "base/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MODEL_VERSION = 1 };

#define MODEL_KIND "tspin model"

static void use_all_features(struct tspin_model *model)
{
    for (model->width = 0; model->width < FEATURE_COUNT; model->width++)
        model->columns[model->width] = model->width;
}

static struct samples samples_create(const struct tspin_model *model, int capacity,
                                     struct pool *pool)
{
    return (struct samples){.values =
                                pool_alloc(pool, (size_t)capacity * model->width, sizeof(float)),
                            .ratings = pool_alloc(pool, (size_t)capacity, sizeof(float)),
                            .width = model->width};
}

static void samples_add(struct samples *samples, const struct tspin_model *model,
                        const struct features *features, double rating)
{
    float *row = samples->values + (size_t)samples->count * samples->width;
    for (int i = 0; i < model->width; i++)
        row[i] = (float)features->values[model->columns[i]];
    samples->ratings[samples->count++] = (float)rating;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = ((const struct rated_problem *)a)->key;
    uint64_t right = ((const struct rated_problem *)b)->key;
    return (left > right) - (left < right);
}

struct split {
    struct samples kept, held_out;
};

/* Holds out one fold, or none for -1. Keys are hashes, so their order is a fixed shuffle. */
static struct split split_ratings(const struct tspin_model *model,
                                  const struct problem_ratings *ratings, enum rating_target target,
                                  int fold, struct pool *pool)
{
    size_t count = (size_t)ratings->count;
    struct rated_problem *sorted = pool_alloc(pool, count, sizeof *sorted);
    memcpy(sorted, ratings->problems, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_keys);
    struct split split = {samples_create(model, ratings->count, pool),
                          samples_create(model, ratings->count, pool)};
    for (int i = 0, rank = 0; i < ratings->count; i++)
        if (sorted[i].counts[target])
            samples_add(rank++ % MODEL_FOLDS == fold ? &split.held_out : &split.kept, model,
                        &sorted[i].features, sorted[i].sums[target] / sorted[i].counts[target]);
    return split;
}

bool model_fit(struct tspin_model *model, const struct problem_ratings *ratings,
               enum rating_target target, struct error *error)
{
    struct pool pool = {0};
    use_all_features(model);
    struct split split = split_ratings(model, ratings, target, -1, &pool);
    bool done = trees_fit(&model->trees[target], &split.kept, error);
    pool_free(&pool);
    return done;
}

static void accuracy_add(struct accuracy *accuracy, double predicted, double actual, int total)
{
    accuracy->mae += fabs(predicted - actual) / total;
    accuracy->smape += 100 * 2 * fabs(predicted - actual) / (predicted + actual) / total;
}

static bool validate_fold(const struct problem_ratings *ratings, enum rating_target target,
                          int fold, struct validation *out, struct error *error)
{
    struct pool pool = {0};
    struct tspin_model model = {0};
    use_all_features(&model);
    struct split split = split_ratings(&model, ratings, target, fold, &pool);
    double *predictions = pool_alloc(&pool, (size_t)split.held_out.count, sizeof *predictions);
    bool done = trees_fit(&model.trees[target], &split.kept, error) &&
                trees_predict(&model.trees[target], &split.held_out, predictions, error);
    double mean = 0;
    for (int i = 0; i < split.kept.count; i++)
        mean += (double)split.kept.ratings[i] / split.kept.count;
    for (int i = 0; done && i < split.held_out.count; i++) {
        accuracy_add(&out->model, predictions[i], split.held_out.ratings[i], out->problems);
        accuracy_add(&out->baseline, mean, split.held_out.ratings[i], out->problems);
    }
    model_free(&model);
    pool_free(&pool);
    return done;
}

bool model_validate(const struct problem_ratings *ratings, enum rating_target target,
                    struct validation *out, struct error *error)
{
    *out = (struct validation){.problems = ratings_count(ratings, target)};
    for (int i = 0; i < ratings->count; i++)
        out->ratings += ratings->problems[i].counts[target];
    for (int fold = 0; fold < MODEL_FOLDS; fold++)
        if (!validate_fold(ratings, target, fold, out, error))
            return false;
    return true;
}

bool model_predict(const struct tspin_model *model, enum rating_target target,
                   const struct features *problems, int count, double *out, struct error *error)
{
    struct pool pool = {0};
    struct samples samples = samples_create(model, count, &pool);
    for (int i = 0; i < count; i++)
        samples_add(&samples, model, &problems[i], 0);
    bool done = count == 0 || trees_predict(&model->trees[target], &samples, out, error);
    pool_free(&pool);
    return done;
}

bool model_may_replace(const char *path, bool fresh, struct error *error)
{
    struct output_kind model = {"model", "{", "\"kind\":\"" MODEL_KIND "\""};
    return output_check(path, model, fresh, error);
}

bool model_save(const struct tspin_model *model, const char *path, struct error *error)
{
    json_t *names = json_array();
    for (int i = 0; i < model->width; i++)
        json_array_append_new(names, json_string(feature_name(model->columns[i])));
    json_t *file = json_pack("{s:i, s:s, s:o}", "version", MODEL_VERSION, "kind", MODEL_KIND,
                             "features", names);
    bool done = true;
    for (int target = 0; done && target < TARGET_COUNT; target++) {
        if (!model_knows(model, target))
            continue;
        json_t *trees = trees_save(&model->trees[target], error);
        done = trees != NULL;
        char sha256[SHA256_TEXT_SIZE];
        sha256_of_bytes(json_string_value(trees), json_string_length(trees), sha256);
        json_object_set_new(file, target_name(target),
                            json_pack("{s:s, s:o}", "sha256", sha256, "xgboost", trees));
    }
    struct bytes text = {0};
    json_lines_put(&text, file);
    done = done && file_replace(path, text.data, text.size, error);
    bytes_free(&text);
    json_decref(file);
    return done;
}

static bool load_columns(struct tspin_model *model, const json_t *names, struct error *error)
{
    for (; (size_t)model->width < json_array_size(names); model->width++) {
        const char *name = json_string_value(json_array_get(names, (size_t)model->width));
        int feature = 0;
        while (name && feature < FEATURE_COUNT && strcmp(name, feature_name(feature)) != 0)
            feature++;
        if (!name || feature == FEATURE_COUNT || model->width == FEATURE_COUNT)
            return error_set(error,
                             "the model uses a feature that this release lacks; fit it again");
        model->columns[model->width] = feature;
    }
    return model->width > 0 || error_set(error, "the model names no features; fit it again");
}

/* XGBoost trusts what it loads, so damage must be caught before. */
static bool load_trees(struct trees *trees, const json_t *saved, struct error *error)
{
    const char *text = member_text(saved, "xgboost");
    const char *expected = member_text(saved, "sha256");
    char sha256[SHA256_TEXT_SIZE] = "";
    if (text)
        sha256_of_bytes(text, strlen(text), sha256);
    if (!text || !expected || strcmp(sha256, expected) != 0)
        return error_set(error, "the model is damaged; fit it again");
    return trees_load(trees, text, error);
}

static bool load(struct tspin_model *model, const json_t *file, struct error *error)
{
    if (!member_is(file, "kind", MODEL_KIND))
        return error_set(error, "this is no whole model; make one with marathon tspin fit");
    if (json_number_value(json_object_get(file, "version")) > MODEL_VERSION)
        return error_set(error, "this model is from a newer Marathon; fit it again");
    bool done = load_columns(model, json_object_get(file, "features"), error);
    for (int target = 0; done && target < TARGET_COUNT; target++) {
        const json_t *saved = json_object_get(file, target_name(target));
        done = !saved || load_trees(&model->trees[target], saved, error);
    }
    return done;
}

bool model_load(struct tspin_model *model, const char *path, struct error *error)
{
    struct lines lines;
    *model = (struct tspin_model){0};
    bool done = lines_from_file(&lines, path, (struct text_kind){.unchecked = true}, error);
    const char *start = strchr(bytes_text(&lines.text), '{');
    json_t *file = start ? json_loads(start, 0, NULL) : NULL;
    done = done && (load(model, file, error) || error_locate(error, path, 0));
    json_decref(file);
    lines_free(&lines);
    return done;
}

void model_free(struct tspin_model *model)
{
    for (int target = 0; target < TARGET_COUNT; target++)
        trees_free(&model->trees[target]);
}
