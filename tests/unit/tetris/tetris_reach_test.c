#include "engines/games/tetris/versus.h"
#include "tests/support/testing.h"
#include "tests/support/tetris_fields.h"

/* The counts of a separate prototype, which gave Kixenon/cobra-movegen's for IIIIII. */
TEST(short_queues_give_the_known_counts)
{
    static const struct {
        const char *queue;
        int64_t count;
    } known[] = {{"I", 17}, {"IO", 153}, {"IOL", 5266}, {"IOLJ", 188374}, {"IOLJS", 3497187},
                 {"T", 34}, {"TI", 600}, {"TIO", 5578}, {"TIOL", 201082}, {"TIOLJ", 7451934}};
    for (int i = 0; i < COUNT_OF(known); i++)
        assert_int_equal(reach_count_sequences(&(struct field){0}, known[i].queue), known[i].count);
}

TEST(six_long_pieces_give_the_published_count)
{
    assert_int_equal(reach_count_sequences(&(struct field){0}, "IIIIII"), 33325345);
}

static struct field random_field(struct rng *rng)
{
    struct field field = {0};
    int height = 1 + (int)rng_below(rng, rng_below(rng, 8) ? 24 : FIELD_HEIGHT);
    double density = 0.1 + 0.4 * rng_unit(rng);
    for (int x = 0; x < FIELD_WIDTH; x++)
        for (int y = 0; y < height; y++)
            field.columns[x] |= (uint64_t)(rng_unit(rng) < density) << y;
    return field;
}

static int position_among(const struct placement *listed, int count, struct placement wanted)
{
    for (int i = 0; i < count; i++)
        if (versus_move(listed[i]) == versus_move(wanted))
            return i;
    return -1;
}

TEST(the_generator_agrees_with_a_naive_walk_on_ragged_fields)
{
    struct rng rng = rng_seeded(1);
    int spins[3] = {0};
    for (int trial = 0; trial < 4000; trial++) {
        struct field field = random_field(&rng);
        int mino = trial % 2 ? MINO_T : trial / 2 % MINO_COUNT;
        struct placement fast[MAX_PLACEMENTS];
        struct placement slow[MAX_PLACEMENTS];
        bool found[MAX_PLACEMENTS] = {false};
        int count = reach_list(&field, mino, fast);
        for (int i = tetris_naive_placements(&field, mino, slow) - 1; i >= 0; i--) {
            int position = position_among(fast, count, placement_canonical(slow[i]));
            require(position >= 0, "field %d lacks a placement", trial);
            found[position] = true;
        }
        for (int i = 0; i < count; i++) {
            require(found[i], "field %d has a placement too many", trial);
            spins[fast[i].spin]++;
        }
    }
    assert_true(spins[SPIN_MINI] > 500 && spins[SPIN_FULL] > 200);
}

TEST(a_triple_is_reached_by_the_fifth_kick)
{
    struct field field = tetris_field("##........ "
                                      "#......... "
                                      "#.######## "
                                      "#..####### "
                                      "#.########");
    struct placement at = {.mino = MINO_T, .facing = FACING_R, .x = 1, .y = 1};
    assert_true(reach_find(&field, &at));
    assert_int_equal(at.spin, SPIN_FULL);
    field.columns[1] = 0; /* without the roof, an earlier kick fits */
    assert_false(reach_find(&field, &at));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_queues_give_the_known_counts),
        cmocka_unit_test(six_long_pieces_give_the_published_count),
        cmocka_unit_test(the_generator_agrees_with_a_naive_walk_on_ragged_fields),
        cmocka_unit_test(a_triple_is_reached_by_the_fifth_kick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
