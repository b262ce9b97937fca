#include "tests/support/testing.h"
#include "tourney/statistics/strengths.h"

enum { AGENTS = 300, OPPONENTS = 3, ADVANTAGES = 2 };

/* Conjugate gradients, agent by agent, are the oracle. */
TEST(the_variances_of_a_sparse_pool_are_those_of_each_agent_solved_alone)
{
    struct pool pool = {0};
    struct rng rng = rng_seeded(5);
    struct encounter encounters[AGENTS * OPPONENTS];
    for (int i = 0; i < COUNT_OF(encounters); i++) {
        int first = i % AGENTS;
        int step = i < AGENTS ? 1 : 1 + (int)rng_below(&rng, AGENTS - 1);
        encounters[i] = (struct encounter){first, (first + step) % AGENTS, i % (ADVANTAGES + 1) - 1,
                                           10, 1 + rng_below(&rng, 9)};
    }
    struct strengths fit = {encounters, COUNT_OF(encounters), AGENTS, ADVANTAGES};
    strengths_fit(&fit, &pool);
    double variances[AGENTS];
    strengths_agent_variances(&fit, variances);
    for (int agent = 0; agent < AGENTS; agent += 7) {
        double weights[AGENTS + ADVANTAGES] = {0};
        for (int i = 0; i < AGENTS; i++)
            weights[i] = (i == agent) - 1.0 / AGENTS;
        assert_near(variances[agent], strengths_variance(&fit, weights), 1e-9);
    }
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_variances_of_a_sparse_pool_are_those_of_each_agent_solved_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
