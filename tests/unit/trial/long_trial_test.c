/* Trials that are stopped after every move, and taken up from their checkpoints. */
#include "tests/support/playing.h"
#include "tourney/model/checkpoints.h"

#include <stdlib.h>

static bool keep_and_stop(void *kept, const struct bytes *checkpoint)
{
    bytes_put(kept, checkpoint->data, checkpoint->size);
    return false;
}

static uint64_t digest(const struct batch_result *result)
{
    uint64_t hash = hash_bytes(0, result->rows.data, result->rows.size);
    return hash_bytes(hash, result->played.packed.data, result->played.packed.size);
}

/* Each piece is played by new agents. Returns the number of stops. */
static int check_in_pieces(const char *game, const char *first, const char *second)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.opening_plies = 2;
    playing.settings.max_plies = 30;
    struct batch batch = playing_batch(&playing, game, first, second, 1);
    batch.first = 3;
    uint64_t expected = digest(playing_play(&playing, batch));
    struct bytes saved = {0};
    int stops = 0;
    for (bool is_done = false; !is_done; stops += !is_done) {
        struct bytes next = {0};
        struct batch_result result;
        struct batch_runner *runner = batch_runner_open(&playing.registry, &playing.settings);
        struct shift shift = {.saver = {keep_and_stop, &next, 1e-7},
                              .checkpoints = reader_over(&saved)};
        batch_runner_play(runner, &batch, shift, &result);
        is_done = next.size == 0;
        require(!is_done || (result.count == 1 && digest(&result) == expected),
                "%s against %s on %s ends otherwise after %d stops", first, second, game, stops);
        batch_result_free(&result);
        batch_runner_close(runner);
        bytes_free(&saved);
        saved = next;
    }
    playing_close(&playing);
    return stops;
}

TEST(a_trial_in_pieces_ends_as_an_unbroken_one)
{
    static const char *const agents[] = {"greedy",
                                         "mc:playouts=30",
                                         "mcr:playouts=30",
                                         "mcr2:playouts=30",
                                         "minimax:nodes=100",
                                         "minimax_stochastic:nodes=100",
                                         "alphabeta:nodes=300",
                                         "uct:playouts=40",
                                         "uct:playouts=40,rave=true,solver=true",
                                         "uct:playouts=40,grave=true,decisive=true"};
    for (int i = 0; i < COUNT_OF(agents); i++) {
        assert_true(check_in_pieces("hex:size=6", agents[i], "random") >= 3);
        assert_true(check_in_pieces("reversi", agents[i], agents[(i + 1) % COUNT_OF(agents)]) >= 3);
    }
}

TEST(so_does_one_with_chance_or_simultaneous_moves)
{
    assert_true(check_in_pieces("pig", "uct:playouts=40", "mc:playouts=30") >= 3);
    assert_true(check_in_pieces("tetris", "beam", "greedy") >= 3);
}

TEST(agents_that_keep_things_between_moves_are_not_saved)
{
    assert_int_equal(check_in_pieces("hex:size=6", "uct:playouts=40,reuse=true", "greedy"), 0);
    assert_int_equal(check_in_pieces("hex:size=6", "greedy", "uct:playouts=40,mast=true"), 0);
}

TEST(a_checkpoint_with_any_bit_flipped_is_refused)
{
    struct bytes encoded = {0};
    struct checkpoint taken;
    checkpoint_put(&encoded, (struct checkpoint){1, 2, 3, 4, {(const uint8_t *)"state", 5}});
    for (size_t bit = 0; bit <= 8 * encoded.size; bit++) {
        uint8_t flip = bit < 8 * encoded.size ? (uint8_t)(1 << bit % 8) : 0;
        struct reader reader = reader_over(&encoded);
        encoded.data[bit / 8 % encoded.size] ^= flip;
        assert_int_equal(checkpoint_take(&reader, &taken), flip == 0);
        encoded.data[bit / 8 % encoded.size] ^= flip;
    }
    bytes_free(&encoded);
}

TEST(checkpoints_agree_with_a_plain_table)
{
    enum { MATCHES = 3, TRIALS = 12 };
    int64_t moves[MATCHES][TRIALS] = {{0}};
    struct checkpoints checkpoints = {0};
    struct rng rng = rng_seeded(1);
    for (int step = 0; step < 2000; step++) {
        uint32_t id = rng_below(&rng, MATCHES);
        int64_t trial = rng_below(&rng, TRIALS - 2);
        struct trial_range range = {trial, trial + rng_below(&rng, 3)};
        if (step % 3) {
            struct checkpoint added = {
                id, 0, trial, 1 + rng_below(&rng, 9), {(const uint8_t *)"", 1}};
            assert_int_equal(checkpoints_add(&checkpoints, added), added.moves > moves[id][trial]);
            moves[id][trial] = added.moves;
        } else {
            checkpoints_drop(&checkpoints, id, range);
            for (; trial < range.limit; trial++)
                moves[id][trial] = 0;
        }
        struct bytes all = {0};
        struct checkpoint taken;
        checkpoints_put(&all, &checkpoints, id, (struct trial_range){0, TRIALS});
        struct reader reader = reader_over(&all);
        for (trial = 0; trial < TRIALS; trial++)
            if (moves[id][trial])
                assert_true(checkpoint_take(&reader, &taken) && taken.trial == trial &&
                            taken.moves == moves[id][trial]);
        assert_int_equal(reader.left, 0);
        bytes_free(&all);
    }
    checkpoints_free(&checkpoints);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trial_in_pieces_ends_as_an_unbroken_one),
        cmocka_unit_test(so_does_one_with_chance_or_simultaneous_moves),
        cmocka_unit_test(agents_that_keep_things_between_moves_are_not_saved),
        cmocka_unit_test(a_checkpoint_with_any_bit_flipped_is_refused),
        cmocka_unit_test(checkpoints_agree_with_a_plain_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
