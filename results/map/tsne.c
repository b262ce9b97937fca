#include "results/map/tsne.h"

#include "base/maths.h"
#include "base/rng.h"
#include "results/map/space.h"

#include <math.h>
#include <string.h>

enum {
    PERPLEXITY = 30,
    NEIGHBOURS = 3 * PERPLEXITY, /* those further away attract too little to count */
    EARLY_STEPS = 200,
    STEPS = 700,
    LANES = 4,
};

typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), may_alias));

/* Attraction between two points. */
struct spring {
    int one, other;
    float strength;
};

struct layout {
    int size, padded;
    struct spring *springs;
    int spring_count;
    float *at[2], *pull[2], *push[2], *speed[2], *gain[2]; /* by axis, then point */
    struct pool pool;
};

/* Shares that fall off with distance at the rate `beta`. Returns their entropy. */
static double share_out(const struct neighbour *near, int count, double beta, double *shares)
{
    double sum = 0;
    double energy = 0;
    for (int i = 0; i < count; i++) {
        double excess = beta * (near[i].distance - near[0].distance);
        shares[i] = excess < 50 ? maths_exp(-excess) : 0;
        sum += shares[i];
        energy += shares[i] * excess;
    }
    for (int i = 0; i < count; i++)
        shares[i] /= sum;
    return maths_log(sum) + energy / sum;
}

static void fit_shares(const struct neighbour *near, int count, double entropy, double *shares)
{
    double spread = near[count - 1].distance - near[0].distance;
    double beta = spread > 0 ? 1 / spread : 1;
    double low = 0;
    double high = INFINITY;
    for (int round = 0; round < 50; round++) {
        double excess = share_out(near, count, beta, shares) - entropy;
        if (fabs(excess) < 1e-4)
            return;
        *(excess > 0 ? &low : &high) = beta;
        beta = isinf(high) ? 2 * beta : (low + high) / 2;
    }
}

static void tie_springs(struct layout *layout, const double *matrix)
{
    int size = layout->size;
    double entropy = maths_log(fmin(PERPLEXITY, fmax(1.5, (size - 1) / 3.0)));
    layout->springs = pool_alloc(&layout->pool, (size_t)size * NEIGHBOURS, sizeof(struct spring));
    for (int point = 0; point < size; point++) {
        struct neighbour near[NEIGHBOURS];
        double shares[NEIGHBOURS];
        int count = neighbours_pick(matrix + (size_t)point * size, size, point, near, NEIGHBOURS);
        fit_shares(near, count, entropy, shares);
        for (int i = 0; i < count; i++)
            if (shares[i] > 1e-9)
                layout->springs[layout->spring_count++] =
                    (struct spring){point, near[i].index, (float)(shares[i] / (2 * size))};
    }
}

static void attract(struct layout *layout)
{
    const float *x = layout->at[0];
    const float *y = layout->at[1];
    for (int i = 0; i < layout->spring_count; i++) {
        struct spring spring = layout->springs[i];
        float dx = x[spring.one] - x[spring.other];
        float dy = y[spring.one] - y[spring.other];
        float force = spring.strength / (1 + dx * dx + dy * dy);
        layout->pull[0][spring.one] += force * dx;
        layout->pull[1][spring.one] += force * dy;
        layout->pull[0][spring.other] -= force * dx;
        layout->pull[1][spring.other] -= force * dy;
    }
}

static float lanes_sum(lanes values)
{
    return (values[0] + values[1]) + (values[2] + values[3]);
}

/* Between a point and all before it. Returns the sum of their kernels. */
static float repel_from_earlier(struct layout *layout, int point)
{
    const lanes *x = (const lanes *)layout->at[0];
    const lanes *y = (const lanes *)layout->at[1];
    lanes *push_x = (lanes *)layout->push[0];
    lanes *push_y = (lanes *)layout->push[1];
    float own_x = layout->at[0][point];
    float own_y = layout->at[1][point];
    int last = point / LANES;
    lanes all = {1, 1, 1, 1};
    lanes earlier = {0};
    for (int lane = 0; lane < point % LANES; lane++)
        earlier[lane] = 1;
    lanes sum = {0};
    lanes sum_x = {0};
    lanes sum_y = {0};
    for (int block = 0; block <= last; block++) {
        lanes dx = own_x - x[block];
        lanes dy = own_y - y[block];
        lanes kernel = (block < last ? all : earlier) / (1 + dx * dx + dy * dy);
        lanes force = kernel * kernel;
        sum += kernel;
        sum_x += force * dx;
        sum_y += force * dy;
        push_x[block] -= force * dx;
        push_y[block] -= force * dy;
    }
    layout->push[0][point] += lanes_sum(sum_x);
    layout->push[1][point] += lanes_sum(sum_y);
    return lanes_sum(sum);
}

static void descend(struct layout *layout, bool early)
{
    double kernels = 0;
    for (int point = 1; point < layout->size; point++)
        kernels += 2 * repel_from_earlier(layout, point);
    attract(layout);
    /* Exaggerated attraction gathers clusters, but would pull a few points into one. The rate is
     * that of Belkina et al. (2019), which keeps a step from overshooting. */
    float exaggeration = early ? fminf(12, fmaxf(1, (float)layout->size / 25)) : 1;
    float rate = (float)layout->size / exaggeration / 2;
    float momentum = early ? 0.5F : 0.8F;
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < layout->size; i++) {
            float slope =
                exaggeration * layout->pull[axis][i] - layout->push[axis][i] / (float)kernels;
            float *gain = &layout->gain[axis][i];
            float *speed = &layout->speed[axis][i];
            *gain = slope * *speed < 0 ? *gain + 0.2F : fmaxf(*gain * 0.8F, 0.01F);
            *speed = momentum * *speed - rate * *gain * slope;
            layout->at[axis][i] += *speed;
            layout->pull[axis][i] = layout->push[axis][i] = 0;
        }
    }
}

static float *new_floats(struct layout *layout)
{
    return pool_alloc(&layout->pool, layout->padded, sizeof(float));
}

void tsne_embed(const double *matrix, int size, uint64_t seed, struct map_position *out)
{
    if (size < 3) {
        for (int i = 0; i < size; i++)
            out[i] = (struct map_position){i * matrix[i], 0};
        return;
    }
    /* The pool aligns what takes 64 bytes or more. */
    struct layout layout = {size, size + 16};
    struct rng rng = rng_seeded(seed);
    for (int axis = 0; axis < 2; axis++) {
        layout.at[axis] = new_floats(&layout);
        layout.pull[axis] = new_floats(&layout);
        layout.push[axis] = new_floats(&layout);
        layout.speed[axis] = new_floats(&layout);
        layout.gain[axis] = new_floats(&layout);
        for (int i = 0; i < size; i++) {
            layout.at[axis][i] = (float)(rng_unit(&rng) - 0.5) / 100;
            layout.gain[axis][i] = 1;
        }
    }
    tie_springs(&layout, matrix);
    for (int step = 0; step < STEPS; step++)
        descend(&layout, step < EARLY_STEPS);
    for (int i = 0; i < size; i++)
        out[i] = (struct map_position){layout.at[0][i], layout.at[1][i]};
    pool_free(&layout.pool);
}
