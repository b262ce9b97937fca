#include "base/map.h"
#include "engines/play/seating.h"
#include "tests/support/testing.h"

static int circles_of(int seats)
{
    return seats <= 2 ? 1 : (seats - 1) * circles_of(seats - 1);
}

TEST(every_side_has_every_seat_in_a_rotation_and_every_order_comes_once)
{
    for (int seats = 1; seats <= MAX_SEATS; seats++) {
        struct map orders = {0};
        for (int64_t rotation = 1000; rotation < 1000 + circles_of(seats); rotation++) {
            int taken[MAX_SEATS][MAX_SEATS] = {0};
            for (int64_t trial = rotation * seats; trial < (rotation + 1) * seats; trial++) {
                struct seating seating = seating_of_trial(seats, trial);
                uint64_t order = 0;
                assert_int_equal(seating.rotation, rotation);
                for (int seat = 0; seat < seats; seat++) {
                    int side = seating_side(seating, seat);
                    assert_in_range(side, 0, seats - 1);
                    assert_int_equal(seating_seat(seating, side), seat);
                    assert_int_equal(taken[side][seat]++, 0);
                    order = hash_join(order, (uint64_t)side);
                }
                assert_int_equal((*map_at(&orders, order))++, 0);
            }
        }
        map_free(&orders);
    }
}

TEST(in_the_first_trial_sides_are_seats)
{
    for (int seats = 1; seats <= MAX_SEATS; seats++)
        for (int seat = 0; seat < seats; seat++)
            assert_int_equal(seating_side(seating_of_trial(seats, 0), seat), seat);
}

TEST(a_short_match_seats_each_side_after_each_other_about_equally_often)
{
    enum { ROTATIONS = 100 };
    for (int seats = 3; seats <= MAX_SEATS; seats++) {
        int follows[MAX_SEATS][MAX_SEATS] = {0};
        for (int64_t trial = 0; trial < (int64_t)ROTATIONS * seats; trial++) {
            struct seating seating = seating_of_trial(seats, trial);
            follows[seating_side(seating, 0)][seating_side(seating, 1)]++;
        }
        for (int side = 0; side < seats; side++)
            for (int other = 0; other < seats; other++)
                if (other != side)
                    assert_near(follows[side][other], ROTATIONS / (seats - 1.0), 6);
    }
}

TEST(no_seat_shares_a_stream_with_another_or_with_the_referee)
{
    struct seating seating = seating_of_trial(MAX_SEATS, 13);
    struct map seeds = {0};
    *map_at(&seeds, seating_referee_seed(seating, 5)) = 1;
    for (int seat = 0; seat < MAX_SEATS; seat++)
        assert_int_equal((*map_at(&seeds, seating_seat_seed(seating, 5, seat)))++, 0);
    map_free(&seeds);
}

TEST(entrants_sort_by_identity_and_equal_ones_keep_their_order)
{
    struct side_order order = seating_sort((const char *[]){"uct", "mc", "uct", "greedy"}, 4);
    assert_memory_equal(order.side_of, ((uint8_t[]){2, 1, 3, 0, 4}), 5);
    assert_memory_equal(order.entrant_of, ((uint8_t[]){3, 1, 0, 2, 4}), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_side_has_every_seat_in_a_rotation_and_every_order_comes_once),
        cmocka_unit_test(in_the_first_trial_sides_are_seats),
        cmocka_unit_test(a_short_match_seats_each_side_after_each_other_about_equally_often),
        cmocka_unit_test(no_seat_shares_a_stream_with_another_or_with_the_referee),
        cmocka_unit_test(entrants_sort_by_identity_and_equal_ones_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
