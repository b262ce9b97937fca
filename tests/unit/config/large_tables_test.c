#include "tests/support/planning.h"

#include <string.h>

#define POOL \
    "agents = ({name = \"A\"; algorithm = \"random\";}, {name = \"B\"; algorithm = \"mc\";}"
#define POOL_OF_3 POOL ", {name = \"C\"; algorithm = \"uct\";});\n"
#define POOL_OF_4 \
    POOL ", {name = \"C\"; algorithm = \"uct\";}, {name = \"D\"; algorithm = \"greedy\";});\n"
#define PIG(seats) "games = \"pig:players=" #seats "\";\n"

/* "ABC ABD", by labels. */
static const char *tables_of(const char *text)
{
    struct planned *planned = planned_config(text);
    const struct experiment *plan = &planned->plan;
    const char *tables = "";
    for (int row = 0; row < plan->match_count; row++)
        for (int entrant = 0; entrant < plan->matches[row].seats; entrant++)
            tables =
                pool_format(&planned->registry.pool, "%s%s%s", tables, row && !entrant ? " " : "",
                            match_label(plan, &plan->matches[row], entrant));
    return tables;
}

TEST(a_round_robin_is_every_table_and_a_small_pool_fills_them_evenly)
{
    assert_string_equal(tables_of(PIG(3) POOL_OF_4), "ABC ABD ACD BCD");
    assert_string_equal(tables_of(PIG(4) POOL_OF_4), "ABCD");
    assert_string_equal(tables_of(PIG(4) POOL_OF_3), "AABC ABBC ABCC");
    assert_string_equal(tables_of(PIG(3) POOL ");"), "AAB ABB");
    assert_string_equal(tables_of(PIG(8) POOL ");"), "AAAABBBB");
}

TEST(a_pair_is_one_against_a_field)
{
    assert_string_equal(tables_of(PIG(3) POOL_OF_3 "pairing = \"gauntlet\";"), "ABB ACC");
    assert_string_equal(tables_of(PIG(3) POOL_OF_3 "pairing = \"field\";"),
                        "ABB ACC BAA BCC CAA CBB");
    assert_string_equal(tables_of(PIG(2) POOL_OF_3 "pairing = \"field\";"), "AB AC BC");
    assert_string_equal(tables_of(PIG(3) POOL_OF_3 "pairing = \"self_play\";"), "AAA BBB CCC");
}

TEST(a_game_takes_the_named_tables_of_its_size_and_the_pairs)
{
    assert_string_equal(
        tables_of("games = ({game = \"pig\"; players = [2, 3, 4];});\n" POOL_OF_3
                  "pairing = ([\"C\", \"A\", \"B\"], [\"B\", \"A\"], [\"A\", \"B\", "
                  "\"C\"], [\"A\", \"A\", \"C\", \"C\"]);"),
        "BA CAB BAA BAAA AACC");
}

TEST(same_holds_for_a_whole_table)
{
    struct planned *planned = planned_config(PIG(
        3) "same = \"playouts\"; agents = (\"random\", {algorithm = \"mc\"; playouts = [5, 6];},"
           "{algorithm = \"uct\"; playouts = [5, 6];});");
    assert_int_equal(planned->plan.match_count, 2);
}

TEST(trials_are_rounded_to_each_games_rotation)
{
    struct planned *planned =
        planned_config("trials = 99; games = ({game = \"pig\"; players = [2, 3, 7];});\n" POOL_OF_3
                       "pairing = ([\"A\", \"B\"]);");
    const int64_t targets[] = {100, 99, 105};
    for (int row = 0; row < COUNT_OF(targets); row++)
        assert_int_equal(planned->plan.matches[row].target, targets[row]);
    assert_contains(planned->notices, "in rotations of 7, so 99 is rounded up to 105");
}

TEST(tables_that_cannot_be_played_are_refused)
{
    planned_refusal(PIG(3) "agents = \"random\";", 2, "needs a second agent");
    planned_refusal(PIG(4) POOL_OF_3 "pairing = ([\"A\", \"B\", \"C\"]);", 3,
                    "has 4 seats, but pairing lists no table of 4 names");
    planned_refusal(PIG(2) POOL_OF_3 "pairing = ([\"A\", \"B\"],\n[\"A\", \"B\", \"C\"]);", 4,
                    "no game has 3 seats");
    planned_refusal(
        PIG(8) "agents = ({algorithm = \"mc\"; playouts = {from = 1; to = 60; step = 1;};});", 2,
        "too many matches: 2,558,620,845");
}

enum { AGENTS = 30 };

/* Returns a hash of the matches, in whatever order they are. */
static uint64_t draw_tables(int seats, int each, const char *range, int meetings[AGENTS][AGENTS])
{
    char text[256];
    snprintf(text, sizeof text,
             "games = \"pig:players=%d\"; pairing = {random = %d;}; agents = (%s);", seats, each,
             range);
    const struct experiment *plan = &planned_config(text)->plan;
    uint64_t sum = 0;
    memset(meetings, 0, sizeof(int[AGENTS][AGENTS]));
    for (const struct match *match = plan->matches; match < plan->matches + plan->match_count;
         match++) {
        sum += match->id;
        for (int i = 0; i < seats * seats; i++)
            meetings[match->agents[i / seats]][match->agents[i % seats]]++;
    }
    return sum;
}

#define MC(from, to) "{algorithm = \"mc\"; playouts = {from = " #from "; to = " #to "; step = 1;};}"

TEST(random_tables_are_balanced_and_do_not_depend_on_the_order_of_the_pool)
{
    int meetings[AGENTS][AGENTS];
    for (int seats = 3; seats <= MAX_SEATS; seats++) {
        for (int each = 3; each <= 21; each += 9) {
            uint64_t reordered = draw_tables(seats, each, MC(11, 30) "," MC(1, 10), meetings);
            assert_int_equal(draw_tables(seats, each, MC(1, 30), meetings), reordered);
            double mean = each * (seats - 1.0) / (AGENTS - 1);
            for (int a = 0; a < AGENTS; a++) {
                assert_in_range(meetings[a][a], each, each + 1);
                for (int b = 0; b < a; b++)
                    assert_near(meetings[a][b], mean, 3);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_robin_is_every_table_and_a_small_pool_fills_them_evenly),
        cmocka_unit_test(a_pair_is_one_against_a_field),
        cmocka_unit_test(a_game_takes_the_named_tables_of_its_size_and_the_pairs),
        cmocka_unit_test(same_holds_for_a_whole_table),
        cmocka_unit_test(trials_are_rounded_to_each_games_rotation),
        cmocka_unit_test(tables_that_cannot_be_played_are_refused),
        cmocka_unit_test(random_tables_are_balanced_and_do_not_depend_on_the_order_of_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
