/* Predicts how interesting and how difficult a problem will be rated, and says how well it does. */
#ifndef MARATHON_APPS_TSPIN_PREDICTOR_MODEL_H
#define MARATHON_APPS_TSPIN_PREDICTOR_MODEL_H

#include "apps/tspin/predictor/trees.h"

/* A target needs a rated problem for each fold. */
enum { MODEL_FOLDS = 10 };

/* A zeroed one knows no target. */
struct tspin_model {
    struct trees trees[TARGET_COUNT];
    int columns[FEATURE_COUNT]; /* the features that it uses, in its order */
    int width;
};

struct accuracy {
    double mae, smape; /* the latter in percent */
};

/* Over pooled held-out predictions. The baseline predicts the mean of the other folds. */
struct validation {
    int problems, ratings;
    struct accuracy model, baseline;
};

static inline bool model_knows(const struct tspin_model *model, enum rating_target target)
{
    return model->trees[target].booster != NULL;
}

/* Learns each problem's mean rating, for a target that has enough of them. */
bool model_fit(struct tspin_model *model, const struct problem_ratings *ratings,
               enum rating_target target, struct error *error);

/* Cross-validation. A problem's ratings all lie in one fold, which their order does not affect. */
bool model_validate(const struct problem_ratings *ratings, enum rating_target target,
                    struct validation *out, struct error *error);

bool model_predict(const struct tspin_model *model, enum rating_target target,
                   const struct features *problems, int count, double *out, struct error *error);

/* Unless `fresh`, refuses a path that holds anything but a model: that may be somebody's ratings.
 */
bool model_may_replace(const char *path, bool fresh, struct error *error);

bool model_save(const struct tspin_model *model, const char *path, struct error *error);

/* The model must be freed even if this fails. */
bool model_load(struct tspin_model *model, const char *path, struct error *error);

void model_free(struct tspin_model *model);

#endif
