#include "apps/tspin/predictor/trees.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <xgboost/c_api.h>

enum { TREE_COUNT = 100 };

static bool succeeded(int status, struct error *error)
{
    if (status == 0)
        return true;
    const char *message = XGBGetLastError(); /* a stack trace follows its first line */
    return error_fail(error, "XGBoost: %.*s", (int)strcspn(message, "\n"), message);
}

/* One thread: the data are tiny, and sums then have one order. */
static bool matrix_create(const struct samples *samples, DMatrixHandle *out, struct error *error)
{
    return succeeded(XGDMatrixCreateFromMat_omp(samples->values, (bst_ulong)samples->count,
                                                (bst_ulong)samples->width, NAN, out, 1),
                     error);
}

static bool configure(BoosterHandle booster, const struct samples *samples, struct error *error)
{
    double sum = 0;
    for (int i = 0; i < samples->count; i++)
        sum += samples->ratings[i];
    char mean[NUMBER_TEXT_SIZE];
    const char *settings[][2] = {
        {"objective", "reg:squarederror"},
        {"tree_method", "exact"},
        {"max_depth", "3"},
        {"eta", "0.05"},
        {"min_child_weight", "3"}, /* under squared error, each sample weighs 1 */
        {"base_score", text_from_real(sum / samples->count, mean)},
        {"nthread", "1"},
        {"verbosity", "0"},
    };
    for (int i = 0; i < COUNT_OF(settings); i++)
        if (!succeeded(XGBoosterSetParam(booster, settings[i][0], settings[i][1]), error))
            return false;
    return true;
}

bool trees_fit(struct trees *trees, const struct samples *samples, struct error *error)
{
    DMatrixHandle matrix = NULL;
    trees_free(trees);
    if (!matrix_create(samples, &matrix, error))
        return false;
    bst_ulong count = (bst_ulong)samples->count;
    bool done = succeeded(XGDMatrixSetFloatInfo(matrix, "label", samples->ratings, count), error) &&
                succeeded(XGBoosterCreate(&matrix, 1, &trees->booster), error) &&
                configure(trees->booster, samples, error);
    for (int i = 0; done && i < TREE_COUNT; i++)
        done = succeeded(XGBoosterUpdateOneIter(trees->booster, i, matrix), error);
    XGDMatrixFree(matrix);
    if (!done)
        trees_free(trees);
    return done;
}

bool trees_predict(const struct trees *trees, const struct samples *samples, double *out,
                   struct error *error)
{
    static const char plain[] = "{\"type\": 0, \"training\": false, \"iteration_begin\": 0, "
                                "\"iteration_end\": 0, \"strict_shape\": false}";
    DMatrixHandle matrix = NULL;
    if (!matrix_create(samples, &matrix, error))
        return false;
    const bst_ulong *shape = NULL;
    bst_ulong dimensions = 0;
    const float *values = NULL;
    bool done = succeeded(
        XGBoosterPredictFromDMatrix(trees->booster, matrix, plain, &shape, &dimensions, &values),
        error);
    for (int i = 0; done && i < samples->count; i++)
        out[i] = fmin(fmax(values[i], RATING_LOWEST), RATING_HIGHEST);
    XGDMatrixFree(matrix);
    return done;
}

/* XGBoost 3.1 writes base_score as a list, "[3E0]", which older versions silently misread. All
 * versions read the bare number. Release the text with free(). */
static char *with_bare_base_score(const char *text, size_t size)
{
    char *copy = memory_format("%.*s", (int)size, text);
    char *key = strstr(copy, "\"base_score\"");
    char *value = key ? strchr(key + strlen("\"base_score\""), '"') : NULL;
    char *end = value && value[1] == '[' ? strstr(value, "]\"") : NULL;
    if (end) {
        memmove(end, end + 1, strlen(end));
        memmove(value + 1, value + 2, strlen(value + 1));
    }
    return copy;
}

json_t *trees_save(const struct trees *trees, struct error *error)
{
    bst_ulong size = 0;
    const char *text = NULL;
    int status = XGBoosterSaveModelToBuffer(trees->booster, "{\"format\": \"json\"}", &size, &text);
    if (!succeeded(status, error))
        return NULL;
    char *portable = with_bare_base_score(text, size);
    json_t *saved = json_string(portable);
    free(portable);
    return saved;
}

bool trees_load(struct trees *trees, const char *text, struct error *error)
{
    /* Loading starts threads whatever nthread says, and they stay. They inherit this mask, so that
     * none takes the Ctrl-C that the trainer waits for, and ends it in the middle of a call. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    char *portable = with_bare_base_score(text, strlen(text));
    bool done = succeeded(XGBoosterCreate(NULL, 0, &trees->booster), error) &&
                succeeded(XGBoosterLoadModelFromBuffer(trees->booster, portable, strlen(portable)),
                          error) &&
                succeeded(XGBoosterSetParam(trees->booster, "nthread", "1"), error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(portable);
    return done;
}

void trees_free(struct trees *trees)
{
    if (trees->booster)
        XGBoosterFree(trees->booster);
    trees->booster = NULL;
}
