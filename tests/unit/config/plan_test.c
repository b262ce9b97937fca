#include "tests/support/planning.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/model/measures.h"

#include <string.h>

TEST(labels_show_only_what_tells_agents_of_one_name_apart)
{
    struct planned *planned = planned_config(
        "games = (\"toy:height=2\", \"toy:height=2,width=4\", {name = \"Big\"; game = \"toy\";});"
        "agents = ({name = \"M\"; algorithm = \"mock\"; c = 2; playouts = [100, 1000];},"
        "{name = \"M playouts=100\"; algorithm = \"random\";}, \" Mock : C = 3\");");
    assert_string_equal(planned_labels(planned, ENGINE_GAME), "toy width=3|toy width=4|Big");
    assert_string_equal(planned_labels(planned, ENGINE_ALGORITHM),
                        "M playouts=100|M playouts=1000|M playouts=100 #2|mock");
    assert_string_equal(planned->plan.agents[1].name, "M");
    assert_string_equal(planned->plan.agents[1].recipe->spec, "mock:c=2");
    assert_int_equal(planned->plan.match_count, 18);
    for (int row = 0; row < 18; row++)
        assert_int_equal(planned->plan.matches[row].variant, row / 6);
}

TEST(a_duplicate_is_dropped_and_a_name_given_twice_is_refused)
{
    struct planned *planned = planned_config("games = (\"toy\", \"toy:width=3\");\n"
                                             "agents = (\"mock\", \"random\", \"mock:c=1.0\");");
    assert_string_equal(planned_pairs(planned), "mock/random");
    assert_contains(planned->notices, "test.cfg:1: notice: toy is listed twice");
    assert_contains(planned->notices, "test.cfg:2: notice: mock is listed twice");
    planned_refusal("games = \"toy\"; agents = ({name = \"A\"; algorithm = \"mock\";},\n"
                    "{name = \"A\"; algorithm = \"mock\"; c = 2;});",
                    2, "\"A\" is taken by the entry on line 1");
    planned_refusal("games = \"toy\"; agents = ({name = \"random\"; algorithm = \"mock\";},\n"
                    "\"random\");",
                    2, "\"random\" is taken");
}

TEST(agents_that_play_alike_get_streams_of_their_own)
{
    const struct experiment *plan =
        &planned_config(
             "games = \"toy\"; pairing = \"gauntlet\"; agents = (\"random\", \"mock\","
             "{name = \"B\"; algorithm = \"mock\"}, {name = \"C\"; algorithm = \"mock\"});")
             ->plan;
    assert_int_equal(plan->match_count, 3);
    assert_string_equal(plan->matches[0].stream, "");
    assert_string_equal(plan->matches[1].stream, "copy 2");
    assert_string_equal(plan->matches[2].stream, "copy 3");
}

#define PER_GAME(items)                                                                 \
    "games = (\"toy\", {name = \"Wide\"; game = \"toy\"; width = 9;}, \"connect4\");\n" \
    "agents = ({algorithm = \"mock\"; playouts = 5; per_game = (" items ");}, \"random\");"

TEST(per_game_changes_what_is_played_and_an_entry_wins_over_its_game)
{
    const struct experiment *plan =
        &planned_config(PER_GAME("{game = \"Wide\"; c = 3;}, {game = \"toy\"; c = 2; ms = 1;}"))
             ->plan;
    assert_int_equal(plan->agent_count, 2);
    assert_string_equal(plan->agents[0].recipe->spec, "mock:playouts=5");
    assert_string_equal(plan->matches[0].played[0]->spec, "mock:c=2,ms=1,playouts=5");
    assert_string_equal(plan->matches[1].played[0]->spec, "mock:c=3,ms=1,playouts=5");
    assert_string_equal(plan->matches[2].played[0]->spec, "mock:playouts=5");
    assert_false(plan->matches[0].reproducible);
    assert_true(plan->matches[2].reproducible);
}

TEST(a_faulty_per_game_is_refused)
{
    planned_refusal(PER_GAME("{game = \"Wid\"; c = 3;}"), 2, "did you mean \"Wide\"?");
    planned_refusal(PER_GAME("{c = 3;}"), 2, "names its game");
    planned_refusal(PER_GAME("{game = \"toy\"; c = [1, 2];}"), 2, "cannot sweep");
    planned_refusal(PER_GAME("{game = \"toy\"; d = 1;}"), 2, "no parameter \"d\"");
    planned_refusal(PER_GAME("{game = \"toy\";}, {game = \"toy\";}"), 2, "twice");
    assert_contains(planned_config(PER_GAME("{game = \"mnk\"; c = 3;}"))->notices,
                    "not among the games");
}

TEST(a_one_player_game_gets_a_match_for_each_agent)
{
    assert_string_equal(
        planned_pairs(planned_config("games = {game = \"toy\"; alone = [true, false];};"
                                     "agents = (\"mock\", \"random\");")),
        "mock/|random/|mock/random");
    assert_int_equal(planned_config("games = \"toy:alone=true\"; agents = {algorithm = \"mock\";"
                                    "playouts = {from = 101; to = 2200; step = 1}};")
                         ->plan.match_count,
                     2100);
    planned_refusal("games = \"toy:alone=true\"; agents = \"mock\"; trials = 2;"
                    "stop = {sprt = {elo0 = 0; elo1 = 5}};",
                    1, "one player");
}

TEST(a_match_takes_its_needs_from_its_agents_which_open_once_for_each_variant)
{
    struct planned *planned =
        planned_config("games = (\"toy\", \"toy:width=4\"); agents = (\"mock:cores=4\","
                       "\"mock:c=2,cores=2,max_instances=3\", \"mock:c=3\");");
    const struct match *match = &planned->plan.matches[0];
    assert_true(match->active);
    assert_int_equal(match->cores, 4);
    assert_int_equal(match->max_instances[0], 0);
    assert_int_equal(match->max_instances[1], 3);
    assert_int_equal(planned->agent_openings, 6);
    planned_refusal("games = \"toy\"; agents = (\"random\",\n\"mock:playouts=13\");", 2,
                    "mock:playouts=13 on toy: 13 is unlucky");
}

TEST(a_file_parameter_is_found_beside_the_config)
{
    testing_scratch_file("my book", "content");
    struct planned *planned = planned_config(
        "games = \"toy\"; agents = (\"random\", {algorithm = \"mock\"; book = \"my book\";});");
    assert_int_equal(planned->registry.inputs.count, 1);
    assert_contains(planned->plan.agents[1].recipe->pinned,
                    planned->registry.inputs.items[0]->sha256);
}

static bool open_anything(struct agent *agent, struct error *error)
{
    (void)agent;
    (void)error;
    return true;
}

/* Plans a match between two algorithms that declare a measure each. */
static struct planned *plan_with_measures(const char *first, const char *second, bool *done)
{
    static struct measure measures[2];
    static struct algorithm algorithms[2];
    struct planned *planned = planned_start();
    for (int i = 0; i < 2; i++) {
        measures[i] = (struct measure){i ? second : first, "help"};
        algorithms[i] = (struct algorithm){
            {i ? "two" : "one", "", 1, .measures = &measures[i], .measure_count = 1},
            open_anything};
        assert_true(registry_add(&planned->registry, ENGINE_ALGORITHM,
                                 (struct registry_entry){&algorithms[i].about}, &planned->error));
    }
    *done = planned_try(planned, "games = \"toy\"; agents = (\"one\", \"two\");");
    return planned;
}

TEST(measures_are_the_cores_then_the_concepts_then_the_engines_own)
{
    bool done = false;
    const struct experiment *plan = &plan_with_measures("depth", "depth", &done)->plan;
    assert_true(done);
    int core = plan->measure_count - concept_count() - 1;
    assert_string_equal(plan->measures[core - 1].measure.name, core_measure_at(core - 1)->name);
    assert_null(core_measure_at(core));
    assert_string_equal(plan->measures[core].measure.name, concept_at(0)->name);
    const struct known_measure *last = &plan->measures[plan->measure_count - 1];
    assert_string_equal(last->measure.name, "depth");
    assert_true(last->own && last->measure.per_seat && !last[-1].own);
}

TEST(a_measure_may_not_take_a_name_that_is_in_use)
{
    static const char *const names[] = {MEASURE_NODES, "DurationMoves", "wins"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        bool done = true;
        assert_contains(plan_with_measures("depth", names[i], &done)->error.message, "clashes");
        assert_false(done);
    }
}

TEST(a_measure_may_not_share_its_key_with_another)
{
    /* Found by trying names until two keys met. */
    const char *first = "m15515";
    const char *second = "m77865";
    bool done = true;
    assert_int_equal(tally_key(first, SIDE_NONE), tally_key(second, SIDE_NONE));
    assert_contains(plan_with_measures(first, second, &done)->error.message, "clashes");
    assert_false(done);
}

static struct planned *plan_single(const char *game, const char *a, const char *b, bool expected)
{
    struct planned *planned = planned_start();
    struct single_match match = {game, {a, b}, settings_default()};
    match.settings.trials = 7;
    bool done = plan_from_match(&planned->plan, (struct planner){&planned->registry}, &match,
                                &planned->error);
    require(done == expected, "%s", planned->error.message);
    return planned;
}

TEST(a_single_match_is_the_one_that_a_config_would_give)
{
    uint64_t id =
        planned_config("games = \"toy\"; agents = (\"mock\", \"mock:c=2\");")->plan.matches[0].id;
    struct planned *planned = plan_single("toy", "mock:c=2", "mock", true);
    assert_int_equal(planned->plan.matches[0].id, id);
    assert_int_equal(planned->plan.matches[0].target, 8);
    assert_string_equal(planned->plan.name, "mock c=2 against mock c=1 on toy");
    assert_int_equal(plan_single("toy", "mock", "MOCK:c=1", true)->plan.agent_count, 1);
    assert_string_equal(planned_pairs(plan_single("toy:alone=true", "mock", NULL, true)), "mock/");
    assert_contains(plan_single("toy", "mock", NULL, false)->error.message, "two players");
    assert_contains(plan_single("toy:alone=1", "mock", "mock", false)->error.message, "one player");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_show_only_what_tells_agents_of_one_name_apart),
        cmocka_unit_test(a_duplicate_is_dropped_and_a_name_given_twice_is_refused),
        cmocka_unit_test(agents_that_play_alike_get_streams_of_their_own),
        cmocka_unit_test(per_game_changes_what_is_played_and_an_entry_wins_over_its_game),
        cmocka_unit_test(a_faulty_per_game_is_refused),
        cmocka_unit_test(a_one_player_game_gets_a_match_for_each_agent),
        cmocka_unit_test(a_match_takes_its_needs_from_its_agents_which_open_once_for_each_variant),
        cmocka_unit_test(a_file_parameter_is_found_beside_the_config),
        cmocka_unit_test(measures_are_the_cores_then_the_concepts_then_the_engines_own),
        cmocka_unit_test(a_measure_may_not_take_a_name_that_is_in_use),
        cmocka_unit_test(a_measure_may_not_share_its_key_with_another),
        cmocka_unit_test(a_single_match_is_the_one_that_a_config_would_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
