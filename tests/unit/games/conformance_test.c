/* Each test breaks one promise of a sound game, and expects the checker to name it. */
#include "engines/api/playout.h"
#include "engines/check/conformance.h"
#include "engines/play/perft.h"
#include "tests/support/testing.h"

static struct registry registry;
static struct variant *opened;
static struct game_steps sound; /* of `opened` */
static int calls;

/* A copy to break, without tuned playouts. */
static struct variant copy_of(const char *spec)
{
    variant_close(opened);
    opened = testing_variant(&registry, spec);
    sound = opened->steps;
    calls = 0;
    struct variant copy = *opened;
    copy.steps.playout = NULL;
    copy.steps.playouts = NULL;
    copy.steps.traced_playouts = NULL;
    return copy;
}

static void assert_caught(const struct variant *variant, const char *message)
{
    struct error error;
    require(!conformance_check_variant(variant, 1, &error), "no fault was found: %s", message);
    assert_true(error.bad_input);
    assert_contains(error.message, message);
}

/* Replaces one step or field of a game. */
#define assert_fault(spec, field, value, message) \
    do {                                          \
        struct variant broken = copy_of(spec);    \
        broken.field = (value);                   \
        assert_caught(&broken, message);          \
    } while (0)

static int count_moves(const void *rules, const void *state)
{
    move_t moves[256];
    return sound.legal(rules, state, moves);
}

TEST(wrong_declarations_are_caught)
{
    assert_fault("mnk", steps.hash, NULL, "mnk: the step `hash` is missing");
    assert_fault("mnk", simultaneous, true, "needs two players and the step `view`");
    assert_fault("mnk", board.link_count, 1, "the board's counts");
    assert_fault("mnk", max_moves, 8, "`legal` gives 9 moves");
    assert_fault("mnk", move_range, 8, "not below `move_range`");
    assert_fault("mnk", players, 1, "`player` gives 1");
    assert_fault("mnk", state_size, 16, "`start` writes past `state_size`");
    assert_fault("mnk", state_size, 64, "`start` does not set every byte");
    assert_fault("mnk", move_tags, TAG_FLIP, "a tag that `move_tags` lacks");
    assert_fault("mnk", board.site_count, 8, "a bad site or distance");
    assert_fault("pig", has_chance, false, "`has_chance` is false");
}

static int legal_twice(const void *rules, const void *state, move_t *moves)
{
    int count = sound.legal(rules, state, moves);
    moves[count] = moves[0];
    return count + (count == 7);
}

static int legal_shuffled(const void *rules, const void *state, move_t *moves)
{
    int count = sound.legal(rules, state, moves);
    move_t first = moves[0];
    moves[0] = moves[calls % count];
    moves[calls++ % count] = first;
    return count;
}

static int apply_without_end(const void *rules, void *state, move_t move)
{
    int player = sound.apply(rules, state, move);
    return player == PLAYER_NONE ? 0 : player;
}

static int outcome_doubled(const void *rules, const void *state)
{
    return 2 * sound.outcome(rules, state);
}

static uint64_t hash_by_count(const void *rules, const void *state)
{
    return hash_mix(count_moves(rules, state));
}

static uint64_t hash_short(const void *rules, const void *state)
{
    return sound.hash(rules, state) >> 16;
}

static uint64_t hash_with_memory(const void *rules, const void *state)
{
    return hash_join(sound.hash(rules, state), calls++);
}

static void print_unfinished(const void *rules, const void *state, FILE *out)
{
    fprintf(out, "%d", sound.player(rules, state));
}

static void text_by_case(const void *rules, const void *state, move_t move, char *out)
{
    sound.move_text(rules, state, move == 1 ? 0 : move, out);
    out[0] = (char)(move == 1 ? 'A' : out[0]);
}

static void text_with_space(const void *rules, const void *state, move_t move, char *out)
{
    sound.move_text(rules, state, move, out);
    out[0] = ' ';
}

TEST(broken_steps_are_caught)
{
    assert_fault("mnk", steps.legal, legal_shuffled, "another list for a copy");
    assert_fault("mnk", steps.apply, apply_without_end, "`apply` returns 0, but `player`");
    assert_fault("mnk", steps.outcome, outcome_doubled, "`outcome` gives");
    assert_fault("mnk", steps.hash, hash_by_count, "that of an earlier state");
    assert_fault("mnk", steps.hash, hash_short, "not well mixed");
    assert_fault("mnk", steps.hash, hash_with_memory, "outside the state");
    assert_fault("mnk", steps.print, print_unfinished, "whole lines");
    assert_fault("mnk", steps.move_text, text_by_case, "calls two moves");
    assert_fault("mnk", steps.move_text, text_with_space, "has a space, at the start");
}

TEST(the_message_gives_moves_that_lead_to_the_fault)
{
    struct variant broken = copy_of("mnk");
    broken.steps.legal = legal_twice;
    struct error error;
    assert_false(conformance_check_variant(&broken, 1, &error));
    const char *words = "twice, after the moves ";
    assert_contains(error.message, words);
    const char *moves = strstr(error.message, words) + strlen(words);
    assert_int_equal(count_moves(opened->rules, testing_position(opened, moves)), 7);
}

static double heuristic_certain(const void *rules, const void *state)
{
    return sound.player(rules, state);
}

static double heuristic_that_writes(const void *rules, const void *state)
{
    ((char *)state)[opened->state_size - 1]++;
    return sound.heuristic(rules, state);
}

static bool winning_never(const void *rules, const void *state, move_t *out)
{
    return sound.winning_move(rules, state, out) && *out > 9;
}

static bool winning_always(const void *rules, const void *state, move_t *out)
{
    return sound.winning_move(rules, state, out) || *out < 9;
}

static int promising_illegal(const void *rules, const void *state, struct rng *rng, move_t *moves)
{
    moves[0] = rng_below(rng, 9) + count_moves(rules, state);
    return 1;
}

static uint32_t weight_none(const void *rules, const void *state, move_t move)
{
    return sound.player(rules, state) == (int)move;
}

static int distance_too_far(const void *rules, const void *state)
{
    return sound.distance(rules, state) + 2;
}

static void view_of_the_start(const void *rules, void *state, int player)
{
    if (player == 1)
        sound.start(rules, state);
}

static void view_of_all(const void *rules, void *state, int player)
{
    assert_int_equal(sound.player(rules, state), player);
}

TEST(broken_optional_steps_are_caught)
{
    assert_fault("mnk", steps.heuristic, heuristic_certain, "`heuristic` gives 1");
    assert_fault("mnk", steps.heuristic, heuristic_that_writes, "it should only read");
    assert_fault("mnk", steps.winning_move, winning_never, "`winning_move` misses");
    assert_fault("mnk", steps.winning_move, winning_always, "which does not win");
    assert_fault("mnk", steps.promising, promising_illegal, "`promising` gives the illegal");
    assert_fault("mnk", steps.view, view_of_the_start, "`view` changes the player");
    assert_fault("pig", steps.weight, weight_none, "weights add up to 0");
    assert_fault("slide:width=2,height=2", steps.distance, distance_too_far, "too many moves");
}

TEST(a_simultaneous_game_must_hide_the_first_move_of_a_round)
{
    struct variant broken = copy_of("connect4");
    broken.simultaneous = true;
    broken.steps.view = view_of_all;
    assert_caught(&broken, "lets player 1 see");
}

static int playout_without_draws(const void *rules, const void *state, struct rng *rng)
{
    int outcome = sound.playout(rules, state, rng);
    return outcome ? outcome : -1;
}

static void playouts_by_count(const void *rules, const void *state, const struct playouts *batch)
{
    struct playouts changed = *batch;
    changed.seed += batch->count;
    sound.playouts(rules, state, &changed);
}

static void playouts_too_many(const void *rules, const void *state, const struct playouts *batch)
{
    struct playouts changed = *batch;
    changed.count = (batch->count + 3) / 4 * 4;
    sound.playouts(rules, state, &changed);
}

static void playouts_too_long(const void *rules, const void *state, const struct playouts *batch)
{
    sound.playouts(rules, state, batch);
    for (int i = 0; i < batch->count && batch->extras & PLAYOUT_LENGTH; i++)
        batch->plies[i][1]++;
}

static void playouts_too_narrow(const void *rules, const void *state, const struct playouts *batch)
{
    sound.playouts(rules, state, batch);
    for (int i = 0; i < batch->count && batch->extras & PLAYOUT_BRANCHING; i++)
        batch->log_branching[i][0] -= LOG_BRANCHING_ONE;
}

static void traces_misnamed(const void *rules, const void *state, const struct playouts *batch)
{
    sound.traced_playouts(rules, state, batch);
    if (batch->extras & PLAYOUT_MOVES)
        batch->moves[1].move = batch->moves[0].move;
}

TEST(broken_playouts_are_caught)
{
    assert_fault("mnk", steps.playout, playout_without_draws, "share of losses for player 0");
    assert_fault("mnk", steps.playouts, playouts_by_count, "otherwise in a batch of");
    assert_fault("mnk", steps.playouts, playouts_too_many, "past the end of the batch");
    assert_fault("mnk", steps.playouts, playouts_too_long, "the mean length");
    assert_fault("mnk", steps.playouts, playouts_too_narrow, "log branching of player 0");
    assert_fault("mnk", steps.traced_playouts, traces_misnamed, "reports moves that do not");
}

static void random_play_by_other_streams(const void *rules, struct random_game *games, int count,
                                         int most)
{
    games->rngs[0] = games->rngs[2];
    opened->more->random_play(rules, games, count, most);
}

static void random_play_miscounted(const void *rules, struct random_game *games, int count,
                                   int most)
{
    opened->more->random_play(rules, games, count, most);
    games[count - 1].made[1]++;
}

static void random_play_rewound(const void *rules, struct random_game *games, int count, int most)
{
    opened->more->random_play(rules, games, count, most);
    sound.start(rules, games->state);
}

static void random_play_wasteful(const void *rules, struct random_game *games, int count, int most)
{
    opened->more->random_play(rules, games, count, most);
    rng_next(games->rngs);
}

static void random_play_too_long(const void *rules, struct random_game *games, int count, int most)
{
    opened->more->random_play(rules, games, count, most + 1);
}

#define RANDOM_PLAY(step) &((struct more_steps){MORE_STEPS, .random_play = (step)})

TEST(random_play_that_differs_in_any_way_is_caught)
{
    assert_fault("mnk", more, RANDOM_PLAY(random_play_by_other_streams), "other moves");
    assert_fault("mnk", more, RANDOM_PLAY(random_play_miscounted), "miscounts");
    assert_fault("mnk", more, RANDOM_PLAY(random_play_rewound), "another state");
    assert_fault("mnk", more, RANDOM_PLAY(random_play_wasteful), "must draw once");
    assert_fault("mnk", more, RANDOM_PLAY(random_play_too_long), "past the end");
}

static int player_failing(const void *rules, const void *state)
{
    return count_moves(rules, state) == 7 ? PLAYER_FAILED : sound.player(rules, state);
}

static int apply_failing(const void *rules, void *state, move_t move)
{
    sound.apply(rules, state, move);
    return player_failing(rules, state);
}

static void explain_failure(const void *rules, const void *state, struct error *error)
{
    error_set(error, "no rule for %d cells", count_moves(rules, state));
}

TEST(a_step_that_fails_stops_the_checker_and_perft_with_its_message)
{
    struct variant broken = copy_of("mnk");
    broken.steps.player = player_failing;
    broken.steps.apply = apply_failing;
    broken.steps.failure = explain_failure;
    assert_caught(&broken, "no rule for 7 cells, for the move ");
    struct error error;
    int64_t count = 0;
    assert_false(perft_count(&broken, testing_position(opened, ""), 3, &count, &error));
    assert_string_equal(error.message, "no rule for 7 cells");
}

TEST(a_sound_game_passes_under_any_seed)
{
    copy_of("mnk");
    struct error error;
    for (uint64_t seed = 0; seed < 20; seed++)
        require_ok(conformance_check_variant(opened, seed, &error), error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_declarations_are_caught),
        cmocka_unit_test(broken_steps_are_caught),
        cmocka_unit_test(the_message_gives_moves_that_lead_to_the_fault),
        cmocka_unit_test(broken_optional_steps_are_caught),
        cmocka_unit_test(a_simultaneous_game_must_hide_the_first_move_of_a_round),
        cmocka_unit_test(broken_playouts_are_caught),
        cmocka_unit_test(random_play_that_differs_in_any_way_is_caught),
        cmocka_unit_test(a_step_that_fails_stops_the_checker_and_perft_with_its_message),
        cmocka_unit_test(a_sound_game_passes_under_any_seed),
    };
    registry_open(&registry);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    variant_close(opened);
    registry_close(&registry);
    return failures;
}
