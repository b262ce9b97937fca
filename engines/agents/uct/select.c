/* The selection rules other than UCB1. Each is as published when c is the root of 2. */
#include "base/maths.h"
#include "engines/agents/gamma.h"
#include "engines/agents/uct/uct.h"

enum { KL_HALVINGS = 14 };

static double divergence(double p, double q)
{
    return (p > 0 ? p * maths_log(p / q) : 0) + (1 - p) * maths_log((1 - p) / (1 - q));
}

/* The greatest q whose divergence from `mean` is within `room`. */
static double kl_bound(double mean, double room)
{
    double low = mean, high = 1;
    for (int i = 0; i < KL_HALVINGS && mean < 1; i++) {
        double middle = (low + high) / 2;
        if (divergence(mean, middle) > room)
            high = middle;
        else
            low = middle;
    }
    return low;
}

static double beta_draw(struct rng *rng, double wins, double losses)
{
    double won = gamma_draw(rng, 1 + wins);
    return won / (won + gamma_draw(rng, 1 + losses));
}

double uct_bound(enum uct_select rule, struct uct_arm arm, struct rng *rng)
{
    double variance = fmax(0, arm.mean_square - arm.mean * arm.mean);
    double room = arm.log_total / arm.visits;
    switch (rule) {
    case SELECT_UCB1_TUNED:
        return arm.mean + sqrt(room * fmin(0.25, variance + sqrt(2 * room)));
    case SELECT_UCB_V:
        return arm.mean + sqrt(2 * variance * room) + 3 * room;
    case SELECT_KL_UCB:
        return kl_bound(arm.mean, room);
    case SELECT_THOMPSON:
        return beta_draw(rng, arm.mean * arm.visits, (1 - arm.mean) * arm.visits);
    default:
        return arm.mean + sqrt(2 * room);
    }
}

size_t uct_rule_select(struct uct *uct, struct family *family, float exploration)
{
    const float *squares = family_squares(family);
    double most = -INFINITY;
    size_t best = 0;
    for (size_t i = 0; i < (size_t)family->count; i++) {
        const struct quad *quad = &family->quads[i / 4];
        double bound = quad->mean[i % 4];
        /* Untried moves, proven ones and certain ends go by their means alone. */
        if (fabs(bound) < 2 && quad->spread[i % 4] > 0)
            bound = uct_bound((enum uct_select)uct->options->select,
                              (struct uct_arm){.mean = fmin(bound, 1),
                                               .mean_square = squares[i],
                                               .visits = quad->visits[i % 4],
                                               .log_total = exploration * exploration / 2},
                              &uct->rng);
        best = bound > most ? i : best;
        most = fmax(bound, most);
    }
    return best;
}

void uct_note_square(const struct uct_step *step, float reward)
{
    struct uct_node node = step->node;
    float *square =
        family_squares(step->family) + 4 * (node.quad - step->family->quads) + node.lane;
    *square += (reward * reward - *square) / (float)node.quad->visits[node.lane];
}
