/* UCT's shortcuts change no visit: kept states, selection on the way up, and vector lanes. */
#include "tests/support/sitting.h"

/* Of the first search of a game. */
static uint64_t digest_search(const char *game, const char *spec, bool is_portable)
{
    struct sitting sitting;
    sitting_open(&sitting, "%s", game);
    while (sitting.trial.player == PLAYER_CHANCE)
        trial_apply(&sitting.trial, trial_draw(&sitting.trial, &sitting.rng));
    if (is_portable)
        sitting.variant->cpu = 0;
    struct agent *agent = testing_agent(&sitting.registry, spec, sitting.variant);
    struct choice choice = sitting_ask_agent(&sitting, agent);
    assert_true(choice.visit_count > 1);
    uint64_t digest = hash_join(choice.move, (uint64_t)choice.nodes);
    for (int i = 0; i < choice.visit_count; i++)
        digest = hash_join(hash_join(digest, choice.visits[i].move), choice.visits[i].count);
    agent_close(agent);
    sitting_close(&sitting);
    return digest;
}

/* With `reuse`, no state is kept. The longer searches run out of room for them. */
TEST(kept_states_change_no_visit)
{
    static const char *const games[] = {"mnk", "kalah", "hex:size=3", "thicket:chance=true,seed=1"};
    for (int i = 0; i < COUNT_OF(games); i++) {
        assert_int_equal(digest_search(games[i], "uct:playouts=50000", false),
                         digest_search(games[i], "uct:playouts=50000,reuse=true", false));
        assert_int_equal(digest_search(games[i], "uct:rave=true", false),
                         digest_search(games[i], "uct:rave=true,reuse=true", false));
    }
}

/* The solver selects on the way down, and changes nothing until a line of the tree ends. */
TEST(selection_on_the_way_up_changes_no_visit)
{
    static const char *const games[] = {"kalah", "reversi", "amazons"};
    for (int i = 0; i < COUNT_OF(games); i++)
        assert_int_equal(digest_search(games[i], "uct:playouts=3000", false),
                         digest_search(games[i], "uct:playouts=3000,solver=true", false));
}

/* With odd and even numbers of quads, in one chunk and in two. */
TEST(wide_families_select_alike_on_every_path)
{
    static const char *const games[] = {"mnk:width=11", "mnk:width=13", "mnk:width=16,height=16",
                                        "mnk:width=15,height=18", "mnk:width=19,height=19"};
    for (int i = 0; i < COUNT_OF(games); i++)
        assert_int_equal(digest_search(games[i], "uct:playouts=5000,c=0.3", false),
                         digest_search(games[i], "uct:playouts=5000,c=0.3", true));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_states_change_no_visit),
        cmocka_unit_test(selection_on_the_way_up_changes_no_visit),
        cmocka_unit_test(wide_families_select_alike_on_every_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
