/* Draws from the gamma distribution, with the same bits on every machine. Beta and Dirichlet draws
 * are ratios of these. */
#ifndef MARATHON_ENGINES_AGENTS_GAMMA_H
#define MARATHON_ENGINES_AGENTS_GAMMA_H

#include "base/rng.h"

/* Its mean and its variance are `shape`, which is above 0. */
double gamma_draw(struct rng *rng, double shape);

#endif
