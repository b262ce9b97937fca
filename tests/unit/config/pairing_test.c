#include "tests/support/planning.h"

#include <string.h>

#define POOL                                                                        \
    "games = \"toy\"; agents = ({name = \"M\"; algorithm = \"mock\"; c = [1, 2];}," \
    "\"random\", \"mock:c=2\");\n"

static const char *pairs_of(const char *text)
{
    return planned_pairs(planned_config(text));
}

TEST(the_named_pairings_give_their_pairs_in_order)
{
    assert_string_equal(pairs_of(POOL), "M c=1/M c=2|M c=1/random|M c=1/mock|M c=2/random|"
                                        "M c=2/mock|random/mock");
    assert_string_equal(pairs_of(POOL "pairing = \"gauntlet\";"),
                        "M c=1/random|M c=1/mock|M c=2/random|M c=2/mock");
    assert_string_equal(pairs_of(POOL "pairing = \"self_play\";"),
                        "M c=1/M c=1|M c=2/M c=2|random/random|mock/mock");
}

TEST(listed_pairs_take_names_and_labels_and_count_once)
{
    assert_string_equal(pairs_of(POOL "pairing = ([\"random\", \"M\"], [\"M c=2\", \"mock\"],"
                                      "[\"M c=1\", \"random\"]);"),
                        "random/M c=1|random/M c=2|M c=2/mock");
    assert_string_equal(pairs_of(POOL "pairing = ([\"M\", \"M\"]);"),
                        "M c=1/M c=1|M c=1/M c=2|M c=2/M c=2");
}

TEST(same_leaves_out_agents_that_differ_and_keeps_those_without)
{
    assert_string_equal(pairs_of(POOL "same = [\"c\"];"),
                        "M c=1/random|M c=2/random|M c=2/mock|random/mock");
}

TEST(same_lets_through_a_pool_that_would_be_too_large_without_it)
{
    const struct experiment *plan =
        &planned_config("games = \"toy\"; same = [\"playouts\"]; agents = {algorithm = \"mock\";"
                        "c = [1, 2]; playouts = {from = 101; to = 1200; step = 1};};")
             ->plan;
    assert_int_equal(plan->match_count, 1100);
}

TEST(a_pairing_that_cannot_work_is_refused)
{
    planned_refusal(POOL "pairing = \"round-robin\";", 2, "did you mean \"round_robin\"?");
    planned_refusal(POOL "pairing = [\"M\", \"random\"];", 2, "a pair is two names");
    planned_refusal(POOL "pairing = ();", 2, "lists no pairs");
    planned_refusal(POOL "pairing = ([\"M\", \"rando\"]);", 2, "did you mean \"random\"?");
    planned_refusal(POOL "pairing = {random = 1;};", 2, "from 2 to");
    planned_refusal(POOL "pairing = {random = 2;}; same = [\"c\"];", 2, "keep one");
    planned_refusal(POOL "same = [\"playout\"];", 2, "did you mean \"playouts\"?");
    planned_refusal("games = \"toy\";\nagents = \"mock\";", 2, "needs a second agent");
    planned_refusal("games = \"toy\"; agents = \"mock\";\npairing = \"gauntlet\";", 2, "opponent");
    planned_refusal("games = \"toy\"; agents = (\"mock\", \"mock:c=2\");\nsame = \"c\";", 2,
                    "leaves no pair");
}

static const struct experiment *random_pool(int seed, int agents, int opponents, bool reversed)
{
    char text[256];
    snprintf(text, sizeof text,
             "seed = %d; pairing = {random = %d;}; games = \"toy\"; agents = {algorithm = \"mock\";"
             "playouts = {from = %d; to = %d; step = %d;};};",
             seed, opponents, reversed ? 100 + agents : 101, reversed ? 101 : 100 + agents,
             reversed ? -1 : 1);
    return &planned_config(text)->plan;
}

enum { LARGEST_POOL = 1000 };

static void check_graph(const struct experiment *plan, int opponents)
{
    int count = plan->agent_count;
    int degrees[LARGEST_POOL] = {0};
    bool reached[LARGEST_POOL] = {true};
    for (const struct match *match = plan->matches; match < plan->matches + plan->match_count;
         match++) {
        assert_true(match->agents[0] < match->agents[1]);
        assert_string_equal(match->stream, ""); /* a repeated pair would be a copy */
        degrees[match->agents[0]]++;
        degrees[match->agents[1]]++;
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (int row = 0; row < plan->match_count; row++) {
            const int *agents = plan->matches[row].agents;
            if (reached[agents[0]] != reached[agents[1]])
                grew = reached[agents[0]] = reached[agents[1]] = true;
        }
    }
    int degree = opponents < count ? opponents : count - 1;
    assert_int_equal(plan->match_count, (count * degree + 1) / 2);
    for (int row = 0; row < count; row++) {
        assert_true(reached[row]);
        assert_in_range(degrees[row], degree, degree + 1);
    }
}

TEST(a_random_pairing_gives_each_its_opponents_in_one_connected_graph)
{
    for (int agents = 2; agents <= 16; agents++)
        for (int opponents = 2; opponents <= agents + 1; opponents++)
            for (int seed = 0; seed < 3; seed++)
                check_graph(random_pool(seed, agents, opponents, false), opponents);
    check_graph(random_pool(1, LARGEST_POOL, 20, false), 20);
    check_graph(random_pool(1, 101, 97, false), 97);
}

static uint64_t sum_of_ids(const struct experiment *plan)
{
    uint64_t sum = 0;
    for (int row = 0; row < plan->match_count; row++)
        sum += plan->matches[row].id;
    return sum;
}

TEST(a_random_pairing_depends_on_the_seed_and_not_on_the_order)
{
    uint64_t first = sum_of_ids(random_pool(1, 51, 5, false));
    assert_int_equal(sum_of_ids(random_pool(1, 51, 5, true)), first);
    assert_int_not_equal(sum_of_ids(random_pool(2, 51, 5, false)), first);
}

TEST(a_random_pairing_keeps_most_matches_when_the_pool_grows)
{
    enum { MATCHES = 500 * 10 / 2 };
    uint64_t ids[MATCHES];
    const struct experiment *plan = random_pool(1, 500, 10, false);
    for (int row = 0; row < MATCHES; row++)
        ids[row] = plan->matches[row].id;
    plan = random_pool(1, 505, 10, false);
    int kept = 0;
    for (int row = 0; row < MATCHES; row++)
        kept += experiment_find_match(plan, ids[row]) >= 0;
    assert_in_range(kept, MATCHES * 95 / 100, MATCHES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_named_pairings_give_their_pairs_in_order),
        cmocka_unit_test(listed_pairs_take_names_and_labels_and_count_once),
        cmocka_unit_test(same_leaves_out_agents_that_differ_and_keeps_those_without),
        cmocka_unit_test(same_lets_through_a_pool_that_would_be_too_large_without_it),
        cmocka_unit_test(a_pairing_that_cannot_work_is_refused),
        cmocka_unit_test(a_random_pairing_gives_each_its_opponents_in_one_connected_graph),
        cmocka_unit_test(a_random_pairing_depends_on_the_seed_and_not_on_the_order),
        cmocka_unit_test(a_random_pairing_keeps_most_matches_when_the_pool_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
