/* PUCT against an evaluator in C, its random draws, and the bounds of UCT's rules. */
#include "engines/agents/gamma.h"
#include "engines/agents/puct/search.h"
#include "engines/agents/uct/uct.h"
#include "tests/support/sitting.h"

/* Even priors and a value of 0. Notes the largest batch. */
static bool know_nothing(void *context, struct puct_batch *batch, struct error *error)
{
    (void)error;
    int *largest = context;
    *largest = batch->count > *largest ? batch->count : *largest;
    for (int i = 0; i < batch->count * batch->move_numbers; i++)
        batch->priors[i] = batch->legal[i];
    return true;
}

TEST(batches_fill_and_both_seats_find_a_win_in_three)
{
    static const char *const openings[] = {"3 3 4 4", "7 3 3 4 4"};
    for (int i = 0; i < COUNT_OF(openings); i++) {
        struct sitting sitting;
        sitting_open(&sitting, "connect4");
        sitting_play(&sitting, openings[i]);
        struct trial *trial = &sitting.trial;
        int largest = 0;
        struct puct_search search = {.variant = sitting.variant,
                                     .terms = {.playouts = 5000, .c = 2, .batch = 16},
                                     .evaluator = {know_nothing, &largest}};
        require_ok(search_reserve(&search.arena, 16, &search.error), search.error);
        puct_prepare(&search, &trial->pool);
        struct turn turn = {trial->state,       trial->player, trial->legal,
                            trial_legal(trial), &sitting.rng,  &sitting.budget};
        struct choice choice = {0};
        puct_search(&search, &turn, 0, &choice);
        int total = 0;
        for (int move = 0; move < choice.visit_count; move++)
            total += choice.visits[move].count;
        assert_int_equal(total, 5000);
        assert_int_equal(largest, 16);
        assert_true(choice.move == trial->legal[1] || choice.move == trial->legal[4]);
        assert_true(choice.value > 0.5);
        arena_close(&search.arena);
        sitting_close(&sitting);
    }
}

TEST(gamma_draws_have_their_mean_and_variance)
{
    static const double shapes[] = {0.3, 1, 7};
    enum { DRAWS = 100000 };
    struct rng rng = rng_seeded(1);
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        double sum = 0, squares = 0;
        for (int draw = 0; draw < DRAWS; draw++) {
            double off = gamma_draw(&rng, shapes[i]) - shapes[i];
            sum += off;
            squares += off * off;
        }
        assert_near(sum / DRAWS / shapes[i], 0, 0.03);
        assert_near(squares / DRAWS / shapes[i], 1, 0.06);
    }
}

TEST(bounds_are_those_of_their_formulas)
{
    struct uct_arm arm = {.mean = 0.5, .mean_square = 0.29, .visits = 400, .log_total = 8};
    assert_near(uct_bound(SELECT_UCB1_TUNED, arm, NULL), 0.5 + sqrt(0.02 * 0.24), 1e-9);
    assert_near(uct_bound(SELECT_UCB_V, arm, NULL), 0.5 + 0.04 + 0.06, 1e-9);
    assert_near(uct_bound(SELECT_KL_UCB, arm, NULL), (1 + sqrt(1 - exp(-0.04))) / 2, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_fill_and_both_seats_find_a_win_in_three),
        cmocka_unit_test(gamma_draws_have_their_mean_and_variance),
        cmocka_unit_test(bounds_are_those_of_their_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
