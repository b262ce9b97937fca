#include "results/map/space.h"

#include "base/map.h"
#include "base/maths.h"
#include "results/map/divergence.h"
#include "tourney/concepts/catalogue.h"

#include <math.h>
#include <string.h>

/* Sums run in this many fixed lanes, which compilers turn into vectors without changing a bit. */
enum { LANES = 8 };

static const char *const metric_names[] = {"cosine", "euclidean", "manhattan", "jaccard",
                                           "jensen-shannon"};

enum metric metric_named(const char *name)
{
    for (int i = 0; name && i < COUNT_OF(metric_names); i++)
        if (strcmp(metric_names[i], name) == 0)
            return (enum metric)i;
    return METRIC_COSINE;
}

const char *metric_name(enum metric metric)
{
    return metric_names[metric];
}

static double compress(double value)
{
    return value == 0 ? 0 : copysign(maths_log(1 + fabs(value)) / MATHS_LN2, value);
}

static double value_or_zero(const struct corpus *corpus, int game, int concept)
{
    double value = corpus_row(corpus, game)[concept];
    return isnan(value) ? 0 : value;
}

double space_raw(const struct space *space, int game, int axis)
{
    return value_or_zero(space->corpus, game, space->axes[axis].concept);
}

double space_scaled(const struct space *space, int game, int axis)
{
    const struct concept_axis *at = &space->axes[axis];
    return (compress(space_raw(space, game, axis)) - at->low) / (at->high - at->low);
}

static struct concept_axis survey(const struct corpus *corpus, int concept, bool by_rarity)
{
    bool is_measured = concept_find(corpus->concepts[concept].name) >= 0;
    struct concept_axis axis = {.concept = concept, .weight = 1, .yes_no = !is_measured};
    int having = 0;
    for (int game = 0; game < corpus->game_count; game++) {
        double value = value_or_zero(corpus, game, concept);
        axis.low = game == 0 || value < axis.low ? value : axis.low;
        axis.high = game == 0 || value > axis.high ? value : axis.high;
        axis.yes_no &= value == 0 || value == 1;
        having += value != 0;
    }
    axis.low = compress(axis.low);
    axis.high = compress(axis.high);
    if (by_rarity && axis.yes_no && having > 0)
        axis.weight = maths_log((double)corpus->game_count / having);
    return axis;
}

static int *category_size(struct map *sizes, const struct space *space, int axis)
{
    const char *category = space->corpus->concepts[space->axes[axis].concept].category;
    return map_at(sizes, corpus_name_key(category ? category : ""));
}

/* The shares add up to the number of concepts, so the distances keep their range. */
static void weigh_categories(struct space *space)
{
    struct map sizes = {0};
    int categories = 0;
    for (int i = 0; i < space->dimensions; i++)
        categories += (*category_size(&sizes, space, i))++ == 0;
    bool squares = space->metric == METRIC_COSINE || space->metric == METRIC_EUCLIDEAN;
    for (int i = 0; i < space->dimensions; i++) {
        double share = (double)space->dimensions / categories / *category_size(&sizes, space, i);
        space->axes[i].weight *= squares ? sqrt(share) : share;
    }
    map_free(&sizes);
}

static double *vector_of(const struct space *space, int game)
{
    return space->vectors + (size_t)game * (size_t)space->stride;
}

static void place_game(struct space *space, int game)
{
    double *vector = vector_of(space, game);
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < space->dimensions; i++) {
        double scaled = space_scaled(space, game, i);
        vector[i] = scaled * space->axes[i].weight;
        sum += scaled;
        squares += vector[i] * vector[i];
    }
    if (space->metric == METRIC_EUCLIDEAN || space->metric == METRIC_MANHATTAN)
        return;
    /* As in Ludii, the sum is that before the weights. */
    double size = space->metric == METRIC_COSINE ? sqrt(squares) : sum;
    space->is_zero[game] = size == 0;
    for (int i = 0; size > 0 && i < space->dimensions; i++)
        vector[i] /= size;
}

static void prepare_shares(struct space *space)
{
    space->shares = pool_alloc(&space->pool, space->count, sizeof *space->shares);
    for (int game = 0; game < space->count; game++)
        space->shares[game] =
            shares_prepare(vector_of(space, game), space->dimensions, &space->pool);
}

void space_open(struct space *space, const struct corpus *corpus, struct space_options options)
{
    *space = (struct space){corpus, options.metric, corpus->game_count};
    space->axes = pool_alloc(&space->pool, corpus->concept_count, sizeof *space->axes);
    for (int i = 0; i < corpus->concept_count; i++) {
        struct concept_axis axis = survey(corpus, i, options.by_rarity);
        if (axis.low < axis.high)
            space->axes[space->dimensions++] = axis;
    }
    if (options.by_category)
        weigh_categories(space);
    space->stride = (space->dimensions + LANES - 1) / LANES * LANES;
    space->vectors =
        pool_alloc(&space->pool, (size_t)space->count * (size_t)space->stride, sizeof(double));
    space->is_zero = pool_alloc(&space->pool, space->count, sizeof *space->is_zero);
    for (int game = 0; game < space->count; game++)
        place_game(space, game);
    if (space->metric == METRIC_JENSEN_SHANNON)
        prepare_shares(space);
}

void space_close(struct space *space)
{
    pool_free(&space->pool);
    *space = (struct space){0};
}

static inline double squared_gap(double a, double b)
{
    return (a - b) * (a - b);
}

static inline double absolute_gap(double a, double b)
{
    return fabs(a - b);
}

static inline double both(double a, double b)
{
    return a + b;
}

__attribute__((always_inline)) static inline double
sum_terms(double (*term)(double, double), const double *a, const double *b, int stride)
{
    double sums[LANES] = {0};
    for (int i = 0; i < stride; i += LANES) {
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += term(a[i + lane], b[i + lane]);
    }
    double total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

double space_distance(const struct space *space, int one, int other)
{
    const double *a = vector_of(space, one);
    const double *b = vector_of(space, other);
    if (space->dimensions == 0 || (space->is_zero[one] && space->is_zero[other]))
        return 0;
    if (space->is_zero[one] || space->is_zero[other])
        return space->metric == METRIC_COSINE ? 0.5 : 1;
    switch (space->metric) {
    case METRIC_COSINE: /* (1 - a.b) / 2 of unit vectors, without the cancellation */
        return fmin(0.5, sum_terms(squared_gap, a, b, space->stride) / 4);
    case METRIC_EUCLIDEAN:
        return sqrt(sum_terms(squared_gap, a, b, space->stride) / space->dimensions);
    case METRIC_MANHATTAN:
        return sum_terms(absolute_gap, a, b, space->stride) / space->dimensions;
    case METRIC_JACCARD: { /* the greater of two numbers is half their sum plus half their gap */
        double gap = sum_terms(absolute_gap, a, b, space->stride);
        return 2 * gap / (sum_terms(both, a, b, space->stride) + gap);
    }
    default:
        return shares_divergence(&space->shares[one], &space->shares[other]);
    }
}

double *space_matrix(const struct space *space, const int *games, int count)
{
    enum { BAND = 16 }; /* rows that stay in the cache while the others pass */
    size_t size = (size_t)count;
    double *matrix = memory_alloc(size * size, sizeof *matrix);
    for (int first = 0; first < count; first += BAND)
        for (int j = first + 1; j < count; j++)
            for (int i = first; i < first + BAND && i < j; i++)
                matrix[i * size + j] = matrix[j * size + i] =
                    space_distance(space, games ? games[i] : i, games ? games[j] : j);
    return matrix;
}

int neighbours_pick(const double *distances, int count, int skipped, struct neighbour *out,
                    int wanted)
{
    int found = 0;
    for (int i = 0; i < count && wanted > 0; i++) {
        if (i == skipped || (found == wanted && distances[i] >= out[found - 1].distance))
            continue;
        int at = found < wanted ? found++ : found - 1;
        for (; at > 0 && out[at - 1].distance > distances[i]; at--)
            out[at] = out[at - 1];
        out[at] = (struct neighbour){i, distances[i]};
    }
    return found;
}
