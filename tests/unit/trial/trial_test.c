#include "engines/play/trial.h"
#include "tests/support/testing.h"

#include <pthread.h>

TEST(stepping_by_hand_makes_the_moves_of_whole_play)
{
    struct registry registry;
    struct budget budget = {0};
    struct error error;
    registry_open(&registry);
    struct variant *variant = testing_variant(&registry, "pig:target=20");
    struct trial_terms terms = {.agents = {testing_agent(&registry, "uct:playouts=5", variant),
                                           testing_agent(&registry, "random", variant)},
                                .stream = 3,
                                .chance_stream = 4,
                                .max_plies = 12};
    struct trial whole, stepped;
    trial_open(&whole, variant);
    trial_open(&stepped, variant);
    int capped = 0;
    for (int number = 0; number < 40; number++) {
        trial_start(&whole, &terms, number);
        assert_int_equal(trial_play(&whole, &budget, &error), TRIAL_FINISHED);
        trial_start(&stepped, &terms, number);
        while (trial_advance(&stepped, &budget, &error) == TRIAL_CHOOSING) {
            struct choice choice = trial_ask(&stepped, &stepped.rngs[stepped.player], &budget);
            trial_answer(&stepped, &choice);
        }
        assert_int_equal(stepped.moves.count, whole.moves.count);
        assert_memory_equal(stepped.moves.items, whole.moves.items,
                            whole.moves.count * sizeof(move_t));
        assert_int_equal(stepped.end, whole.end);
        assert_true(stepped.payoffs[0] == whole.payoffs[0] &&
                    whole.payoffs[0] == -whole.payoffs[1]);
        assert_true((whole.end == END_CAPPED) == (whole.payoffs[0] == 0));
        capped += whole.end == END_CAPPED;
    }
    assert_in_range(capped, 1, 39);
    trial_close(&whole);
    trial_close(&stepped);
    agent_close(terms.agents[0]);
    agent_close(terms.agents[1]);
    variant_close(variant);
    registry_close(&registry);
}

struct searcher {
    pthread_t thread;
    const struct variant *variant;
    struct agent *agent;
    int failures;
};

enum { SEARCHES = 3000 };

static void *search_often(void *context)
{
    struct searcher *searcher = context;
    struct trial trial;
    trial_open(&trial, searcher->variant);
    for (int i = 0; i < SEARCHES; i++) {
        trial_start_with(&trial, searcher->agent, 0);
        trial_ask(&trial, &trial.rngs[0], &(struct budget){0});
        searcher->failures += trial.trap.failed;
    }
    trial_close(&trial);
    return NULL;
}

static int (*sound_apply)(const void *rules, void *state, move_t move);

/* Connect Four, but a move in the last column fails. */
static int faulty_apply(const void *rules, void *state, move_t move)
{
    return move == 6 ? PLAYER_FAILED : sound_apply(rules, state, move);
}

static void say_why(const void *rules, const void *state, struct error *error)
{
    (void)rules;
    (void)state;
    error_fail(error, "the last column");
}

TEST(two_threads_play_one_variant_and_each_meets_only_its_own_failures)
{
    struct registry registry;
    registry_open(&registry);
    struct variant *variant = testing_variant(&registry, "connect4");
    sound_apply = variant->steps.apply;
    variant->steps.apply = faulty_apply;
    variant->steps.failure = say_why;
    struct searcher searchers[] = {
        {.variant = variant,
         .agent = testing_agent(&registry, "alphabeta:depth=2,memory=1", variant)},
        {.variant = variant, .agent = testing_agent(&registry, "random", variant)},
    };
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&searchers[i].thread, NULL, search_often, &searchers[i]),
                         0);
    for (int i = 0; i < 2; i++) {
        pthread_join(searchers[i].thread, NULL);
        agent_close(searchers[i].agent);
    }
    assert_int_equal(searchers[0].failures, SEARCHES);
    assert_int_equal(searchers[1].failures, 0);
    assert_true(variant->steps.apply == faulty_apply);
    variant_close(variant);
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_by_hand_makes_the_moves_of_whole_play),
        cmocka_unit_test(two_threads_play_one_variant_and_each_meets_only_its_own_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
