/* Each test breaks one promise about payoffs or hidden cards, and expects the checker to name it.
 */
#include "engines/agents/cfr/sequences.h"
#include "engines/check/conformance.h"
#include "engines/games/hearts/hearts.h"
#include "tests/support/scene.h"

static struct more_steps sound;

/* Opens a game whose further steps are then those of `more`, which begins as a copy of its own. */
static struct scene *open_with(const char *spec, struct more_steps *more)
{
    struct scene *scene = scene_open(spec, "");
    *more = sound = *scene->variant->more;
    scene->variant->more = more;
    return scene;
}

static void assert_caught(struct scene *scene, const char *message)
{
    struct error error;
    require(!conformance_check_variant(scene->variant, 1, &error), "no fault: %s", message);
    assert_contains(error.message, message);
    scene_close(scene);
}

#define assert_fault(spec, step, value, message)      \
    do {                                              \
        struct more_steps more;                       \
        struct scene *scene = open_with(spec, &more); \
        more.step = (value);                          \
        assert_caught(scene, message);                \
    } while (0)

static void show_all(const void *rules, void *state, int seat)
{
    (void)rules;
    (void)state;
    (void)seat;
}

static void show_next_seat(const void *rules, void *state, int seat)
{
    sound.observe(rules, state, (seat + 1) % SEATS);
}

static void keep_blanks(const void *rules, void *state, int seat, struct rng *rng)
{
    (void)rng;
    show_all(rules, state, seat);
}

static void redeal_own(const void *rules, void *state, int seat, struct rng *rng)
{
    sound.resample(rules, state, !seat, rng);
}

static void always_alike(const void *rules, void *state, int seat, struct rng *rng)
{
    (void)rng;
    struct rng fixed = rng_seeded(1);
    sound.resample(rules, state, seat, &fixed);
}

static void with_own_stream(const void *rules, void *state, int seat, struct rng *rng)
{
    (void)rng;
    static struct rng own = {{1, 2, 3, 4}};
    sound.resample(rules, state, seat, &own);
}

/* Keeps to what the seat sees, but forgets who has shown themselves void. */
static void ignore_voids(const void *rules, void *state, int seat, struct rng *rng)
{
    struct hearts_state *now = state;
    memset(now->barred, 0, sizeof now->barred);
    sound.resample(rules, state, seat, rng);
}

static uint64_t key_of_all(const void *rules, const void *state, int seat)
{
    (void)rules;
    (void)seat;
    return hash_bytes(0, state, sizeof(struct hearts_state));
}

TEST(an_observation_that_depends_on_hidden_cards_is_caught)
{
    assert_fault("liars_dice", observe, show_all, "but `observe` shows it");
    assert_fault("hearts", observe, show_next_seat, "but `observe` shows it");
    assert_fault("hearts", key, key_of_all, "`key` depends on what seat 0 cannot see");
    struct more_steps more;
    struct scene *scene = open_with("liars_dice", &more);
    more.sees = NULL;
    more.observe = show_all;
    assert_caught(scene, "`observe` leaves in what it does not");
}

TEST(a_resample_that_does_not_fit_is_caught)
{
    assert_fault("kuhn", resample, redeal_own, "can tell a resampled state from the real one");
    assert_fault("hearts", resample, ignore_voids, "can tell a resampled state from the real one");
    assert_fault("hearts", resample, keep_blanks, "in play on from a `resample`");
    assert_fault("leduc", resample, with_own_stream, "depends on more than its arguments");
    assert_fault("kuhn", resample, always_alike, "does not keep chance's odds");
}

static void pay_double(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    sound.payoffs(rules, state, payoffs);
    payoffs[1] *= 2;
}

static int finish_alike(const void *rules, void *state, struct rng *rng)
{
    (void)rng;
    struct rng fixed = rng_seeded(1);
    return sound.finish(rules, state, &fixed);
}

TEST(wrong_payoffs_and_playouts_are_caught)
{
    assert_fault("kuhn", payoffs, pay_double, "but `payoff_range` is from -2 to 2");
    assert_fault("leduc", finish, finish_alike, "`finish` is not uniformly random");
}

static uint64_t key_of_nothing(const void *rules, const void *state, int seat)
{
    (void)rules;
    (void)state;
    return (uint64_t)seat;
}

TEST(cfr_refuses_a_game_in_which_a_seat_forgets)
{
    struct more_steps more;
    struct scene *scene = open_with("kuhn", &more);
    more.key = key_of_nothing;
    struct sequence_form form;
    struct error error;
    assert_false(sequence_form_open(&form, scene->variant, &error));
    assert_contains(error.message, "forgets");
    sequence_form_close(&form);
    scene_close(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_observation_that_depends_on_hidden_cards_is_caught),
        cmocka_unit_test(a_resample_that_does_not_fit_is_caught),
        cmocka_unit_test(wrong_payoffs_and_playouts_are_caught),
        cmocka_unit_test(cfr_refuses_a_game_in_which_a_seat_forgets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
