/* Boosted trees that predict one rating from a problem's features: all that we use of XGBoost. */
#ifndef MARATHON_APPS_TSPIN_PREDICTOR_TREES_H
#define MARATHON_APPS_TSPIN_PREDICTOR_TREES_H

#include "apps/tspin/ratings.h"

/* A zeroed one holds nothing. */
struct trees {
    void *booster;
};

/* Problems as rows, with the features chosen by a model as columns. NaN is a missing value. */
struct samples {
    float *values;
    float *ratings; /* only for fitting */
    int count, width;
};

/* The same samples always give the same trees. */
bool trees_fit(struct trees *trees, const struct samples *samples, struct error *error);

/* Predictions are clamped to the scale of the ratings. */
bool trees_predict(const struct trees *trees, const struct samples *samples, double *out,
                   struct error *error);

/* XGBoost's own JSON, as a new string value. NULL on failure. */
json_t *trees_save(const struct trees *trees, struct error *error);
bool trees_load(struct trees *trees, const char *text, struct error *error);

void trees_free(struct trees *trees);

#endif
