#include "engines/catalog/plugin_loader.h"
#include "engines/catalog/plugin_tables.h"
#include "tests/support/testing.h"

#include <string.h>

struct options {
    int size;
    int style;
};

static bool open_without_steps(struct variant *variant, struct error *error)
{
    (void)variant;
    (void)error;
    return true;
}

static bool open_agent(struct agent *agent, struct error *error)
{
    (void)agent;
    (void)error;
    return true;
}

static void choose_first(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    (void)agent;
    choice->move = turn->moves[0];
}

static void close_agent(struct agent *agent)
{
    (void)agent;
}

/* A sound plugin, which each test spoils in one way. */
static struct param params[2];
static struct measure measures[2];
static struct game game;
static struct algorithm algorithm;
static struct marathon_plugin plugin;

static void restore(void)
{
    static const struct game *const games[] = {&game};
    static const struct algorithm *const algorithms[] = {&algorithm};
    params[0] = (struct param)PARAM_INT(struct options, size, 3, 1, 9, "size");
    params[1] = (struct param)PARAM_CHOICE(struct options, style, "a", "a b", "style");
    measures[0] = (struct measure){"one", "help", true};
    measures[1] = (struct measure){"two", "help", true};
    game = (struct game){
        {"mine", "help", 1, ABOUT_PARAMS(struct options, params), measures, COUNT_OF(measures)},
        open_without_steps};
    algorithm =
        (struct algorithm){{"first", "help", 1}, open_agent, choose_first, .close = close_agent};
    plugin = (struct marathon_plugin){MARATHON_PLUGIN_ABI, "9.9", PLUGIN_SIZES, PLUGIN_GAMES(games),
                                      PLUGIN_ALGORITHMS(algorithms)};
}

static void expect_refusal(const char *cause)
{
    struct registry registry;
    struct error error;
    registry_open(&registry);
    int games = registry.counts[ENGINE_GAME];
    require(!plugin_register(&registry, &plugin, "hash", &error), "not refused: %s", cause);
    assert_contains(error.message, cause);
    assert_true(error.bad_input);
    assert_int_equal(registry.counts[ENGINE_GAME], games);
    registry_close(&registry);
    restore();
}

TEST(a_wrong_version_is_refused)
{
    restore();
    plugin.abi = 2;
    expect_refusal("ABI version 2");
    plugin.sizes.variant += 8;
    expect_refusal("built for Marathon 9.9");
    plugin.sizes.algorithm += 8;
    expect_refusal("built for Marathon 9.9");
    plugin.sizes = (struct plugin_sizes){0};
    expect_refusal("MARATHON_PLUGIN(...)");
}

TEST(a_faulty_table_is_refused_and_nothing_is_added)
{
    restore();
    plugin.algorithms = (const struct algorithm *const[]){&algorithm, &algorithm};
    plugin.algorithm_count = 2;
    expect_refusal("the algorithm name \"first\" is taken");
    game.about.name = "My Game";
    expect_refusal("use lower-case letters");
    game.about.revision = 0;
    expect_refusal("the game mine: it needs a line of help, and a revision");
    game.open = NULL;
    expect_refusal("the game mine has no open");
    algorithm.choose = NULL;
    expect_refusal("the algorithm first has no choose");
    algorithm.about.measure_count = 1;
    expect_refusal("measure_count is 1");
    measures[1].name = "one";
    expect_refusal("the measure one is declared twice");
    plugin.game_count = plugin.algorithm_count = 0;
    expect_refusal("no game and no algorithm");
}

TEST(a_faulty_parameter_is_refused)
{
    restore();
    params[0].number = 10;
    expect_refusal("the parameter size has the default 10, outside its range from 1 to 9");
    params[0].max = 1e10;
    expect_refusal("its field cannot hold");
    params[1].text = "c";
    expect_refusal("has a bad default");
    params[1].choices = NULL;
    expect_refusal("no choices");
    params[1].name = "size";
    expect_refusal("is declared twice");
    params[1].name = "name";
    expect_refusal("configs use themselves");
    params[1].type = PARAM_TYPE_TEXT;
    expect_refusal("lies outside the options");
    params[1].type = 99;
    expect_refusal("unknown type");
    params[1].help = NULL;
    expect_refusal("no line of help");
    game.about.param_count = 65;
    expect_refusal("param_count is 65");
}

TEST(a_variant_without_a_required_step_does_not_open)
{
    struct registry registry;
    struct error error;
    restore();
    registry_open(&registry);
    require_ok(plugin_register(&registry, &plugin, "hash", &error), error);
    assert_null(variant_open(&registry, "mine:size=4", &error));
    assert_string_equal(error.message, "mine:size=4: the plugin's open must set steps.start");
    registry_close(&registry);
}

/* As an earlier release would have built it: no `prepare` in the about, and no `close`. */
TEST(shorter_tables_load_with_their_missing_fields_empty)
{
    restore();
    size_t about = offsetof(struct about, prepare);
    struct algorithm old;
    memcpy(&old, &algorithm, about);
    memcpy((char *)&old + about, (char *)&algorithm + sizeof(struct about),
           sizeof old - sizeof(struct about));
    algorithm = old;
    plugin.game_count = 0;
    plugin.sizes.about = about;
    plugin.sizes.game -= sizeof(struct about) - about;
    plugin.sizes.algorithm = offsetof(struct algorithm, close) - (sizeof(struct about) - about);
    struct registry registry;
    struct error error;
    registry_open(&registry);
    require_ok(plugin_register(&registry, &plugin, "hash", &error), error);
    const struct registry_entry *entry =
        registry_find(&registry, ENGINE_ALGORITHM, "first", &error);
    require_ok(entry, error);
    const struct algorithm *loaded = (const struct algorithm *)entry->about;
    assert_true(loaded->open == open_agent && loaded->choose == choose_first);
    assert_true(!loaded->about.prepare && !loaded->close);
    registry_close(&registry);
}

static struct more_steps further;

static void pay_double(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    (void)rules;
    (void)state;
    payoffs[0] = 2;
    payoffs[1] = -2;
}

static bool open_nim_with_further_steps(struct variant *variant, struct error *error)
{
    struct registry registry;
    registry_open(&registry);
    struct variant *nim = variant_open(&registry, "nim", error);
    variant->steps = nim->steps;
    variant->state_size = nim->state_size;
    variant->max_moves = nim->max_moves;
    variant->more = &further;
    variant_close(nim);
    registry_close(&registry);
    return true;
}

TEST(further_steps_are_taken_as_far_as_their_table_goes)
{
    restore();
    game.about.measure_count = 0;
    game.open = open_nim_with_further_steps;
    struct registry registry;
    struct error error;
    registry_open(&registry);
    require_ok(plugin_register(&registry, &plugin, "hash", &error), error);

    further = (struct more_steps){.size = offsetof(struct more_steps, payoffs), pay_double};
    struct variant *variant = testing_variant(&registry, "mine");
    assert_null(variant->more->payoffs);
    agent_close(testing_agent(&registry, "first", variant));
    variant_close(variant);

    further = (struct more_steps){MORE_STEPS, .payoffs = pay_double};
    variant = testing_variant(&registry, "mine");
    double payoffs[MAX_SEATS];
    variant_payoffs(variant, NULL, payoffs);
    assert_true(payoffs[0] == 2 && payoffs[1] == -2);
    agent_close(testing_agent(&registry, "random", variant));
    assert_null(agent_open(&registry, "first", variant, &error));
    assert_contains(error.message, "played for payoffs");
    variant_close(variant);

    further.size += sizeof(void *);
    assert_null(variant_open(&registry, "mine", &error));
    assert_contains(error.message, "steps of a later Marathon");
    further.size = 0;
    assert_null(variant_open(&registry, "mine", &error));
    assert_contains(error.message, "MORE_STEPS");
    registry_close(&registry);
}

TEST(a_file_with_other_content_than_expected_is_never_opened)
{
    struct registry registry;
    struct error error;
    registry_open(&registry);
    struct plugin_file file = {testing_scratch_file("other.so", "other"), "0123"};
    assert_false(plugin_load(&registry, file, &error));
    assert_contains(error.message, "differs from the one that the run began with");
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_version_is_refused),
        cmocka_unit_test(a_faulty_table_is_refused_and_nothing_is_added),
        cmocka_unit_test(a_faulty_parameter_is_refused),
        cmocka_unit_test(a_variant_without_a_required_step_does_not_open),
        cmocka_unit_test(shorter_tables_load_with_their_missing_fields_empty),
        cmocka_unit_test(further_steps_are_taken_as_far_as_their_table_goes),
        cmocka_unit_test(a_file_with_other_content_than_expected_is_never_opened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
