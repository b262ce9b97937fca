/* Payoffs drawn from known distributions. Run by itself, this prints the coverage that
 * docs/reference/payoffs.md quotes. */
#include "results/analysis/earnings.h"
#include "results/analysis/ratings.h"
#include "tests/support/league.h"
#include "tests/support/testing.h"
#include "tourney/count/stop.h"

#include <math.h>

enum model {
    CHIPS,   /* zero-sum stakes: luck of the seat's cards, skill, and a rare large pot */
    RANKING, /* a Plackett-Luce ranking */
    WINNER,  /* only its winner */
    REPEATS, /* one ranking for a whole rotation, as agents that never vary may give */
};

struct world {
    enum model model;
    int seats;
    double skills[MAX_SEATS]; /* by agent: chips, or logits */
    struct rng rng;
};

static struct match *add_table(struct experiment *league, const struct world *world,
                               const int *agents)
{
    struct match match = {.seats = world->seats,
                          .has_stakes = world->model == CHIPS,
                          .payoff_range = {-40, 40, 0},
                          .active = true};
    if (!match.has_stakes)
        match.payoff_range = (struct payoff_range){-1, 1, 0};
    for (int i = 0; i < world->seats; i++) {
        match.agents[i] = agents[i];
        match.played[i] = league->agents[agents[i]].recipe;
    }
    int row = experiment_add_match(league, match);
    return &league->matches[row];
}

static void draw_chips(struct world *world, const double *luck, double *payoffs)
{
    double mean = 0;
    for (int seat = 0; seat < world->seats; seat++) {
        double pot = rng_unit(&world->rng) < 0.05 ? 12 : 2;
        payoffs[seat] += 4 * luck[seat] + pot * (2 * rng_unit(&world->rng) - 1);
        mean += payoffs[seat] / world->seats;
    }
    for (int seat = 0; seat < world->seats; seat++)
        payoffs[seat] -= mean;
}

/* `luck` is the rotation's, and so uniform for each seat. */
static void draw_trial(struct world *world, const struct match *match, struct seating seating,
                       const double *luck, double *payoffs)
{
    double merits[MAX_SEATS];
    for (int seat = 0; seat < world->seats; seat++) {
        int entrant = seating_entrant(seating, &match->order, seat);
        double draw = world->model == REPEATS ? luck[entrant] : rng_unit(&world->rng);
        payoffs[seat] = world->skills[match->agents[entrant]];
        merits[seat] = payoffs[seat] - log(-log(draw));
    }
    if (world->model == CHIPS) {
        draw_chips(world, luck, payoffs);
        return;
    }
    for (int seat = 0; seat < world->seats; seat++) {
        double place = payoff_places(merits, world->seats, seat) / (world->seats - 1.0) - 1;
        payoffs[seat] = world->model == WINNER && place < 1 ? -1 : place;
    }
}

static void play(struct world *world, struct match *match, int64_t rotations)
{
    struct progress *progress = &match->progress;
    struct rotation_sums *sums = rotation_sums_open(match_payoff_terms(match));
    for (int64_t rotation = 0; rotation < rotations; rotation++) {
        double luck[MAX_SEATS] = {0};
        for (int seat = 0; seat < world->seats; seat++)
            luck[seat] = rng_unit(&world->rng);
        for (int i = 0; i < world->seats; i++) {
            double payoffs[MAX_SEATS] = {0};
            int64_t trial = progress->outcomes.trials++;
            draw_trial(world, match, seating_of_trial(world->seats, trial), luck, payoffs);
            rotation_sums_add(sums, trial, payoffs, &progress->loose);
        }
    }
    rotation_sums_close(sums, &progress->played, &progress->loose);
}

static const int in_order[MAX_SEATS] = {0, 1, 2, 3, 4, 5, 6, 7};

static bool covers(struct estimate estimate, double truth)
{
    return estimate.low <= truth && truth <= estimate.high;
}

TEST(students_distribution_agrees_with_its_tables)
{
    const double widths[][2] = {
        {1, 12.706205}, {3, 3.182446}, {5, 2.570582}, {15, 2.131450}, {1000, 1.962339}};
    for (int i = 0; i < COUNT_OF(widths); i++)
        assert_near(student_width(widths[i][0]) / widths[i][1], 1, 0.0002);
    assert_near(student_width(2) / 4.302653, 1, 0.004);
    assert_true(isnan(student_width(0)));
    assert_near(difference_p_value((struct difference){2.845340, 1, 20}), 0.01, 1e-5);
    assert_near(difference_p_value((struct difference){-7.0, 4, 60}), 0.000883, 1e-5);
    assert_near(difference_p_value((struct difference){1, 0, 4}), 1.0 / 16, 1e-12);
}

TEST(sums_merge_to_the_same_bytes_at_any_cut)
{
    enum { TRIALS = 83 };
    struct rng rng = rng_seeded(3);
    for (int seats = 1; seats <= MAX_SEATS; seats++) {
        struct payoff_terms terms = {seats, seats % 2, {-3, 3, 0}, rng_next(&rng)};
        double payoffs[TRIALS][MAX_SEATS];
        for (int i = 0; i < TRIALS * MAX_SEATS; i++)
            payoffs[i / MAX_SEATS][i % MAX_SEATS] = rng_below(&rng, 9) / 3.0 - 1;
        struct progress joined[2] = {0};
        for (int cut = 0; cut < 2; cut++) {
            for (int first = 0, trial = 0; first < TRIALS; first = trial) {
                int limit = cut ? first + 1 + (int)rng_below(&rng, 2 * (uint32_t)seats) : TRIALS;
                struct rotation_sums *sums = rotation_sums_open(terms);
                struct bytes loose = {0};
                for (; trial < limit && trial < TRIALS; trial++)
                    rotation_sums_add(sums, trial, payoffs[trial], &loose);
                rotation_sums_close(sums, &joined[cut].played, &loose);
                rotations_join(terms, first, &loose, &joined[cut].loose, &joined[cut].played);
                bytes_free(&loose);
            }
        }
        assert_int_equal(joined[1].played.packed.size, joined[0].played.packed.size);
        assert_memory_equal(joined[1].played.packed.data, joined[0].played.packed.data,
                            joined[0].played.packed.size);
        assert_int_equal(joined[1].loose.size, sizeof(double) * (size_t)(TRIALS % seats * seats));
        progress_clear(&joined[0]);
        progress_clear(&joined[1]);
    }
}

static double payoff_coverage(struct world world, double truth, int rotations, int runs)
{
    struct experiment league;
    league_open(&league, 1, world.seats);
    struct match *match = add_table(&league, &world, in_order);
    int covered = 0;
    for (int run = 0; run < runs; run++) {
        progress_clear(&match->progress);
        play(&world, match, rotations);
        covered += covers(match_estimate(match, QUANTITY_PAYOFF, HELD_BY_SIDE, 0), truth);
    }
    experiment_close(&league);
    return (double)covered / runs;
}

TEST(intervals_of_payoffs_hold_the_truth_as_often_as_they_claim)
{
    const struct {
        const char *name;
        struct world world;
        double truth;
    } cases[] = {
        {"chips, 2 seats", {CHIPS, 2, {0.5}, rng_seeded(1)}, 0.25},
        {"chips, 4 seats", {CHIPS, 4, {0.4}, rng_seeded(2)}, 0.3},
        {"one winner of 3", {WINNER, 3, {0}, rng_seeded(3)}, -1.0 / 3},
        {"a rare winner of 4", {WINNER, 4, {log(3.0 / 49)}, rng_seeded(4)}, -0.96},
        {"repeats, 3 seats", {REPEATS, 3, {0}, rng_seeded(5)}, 0},
    };
    const int rotations[] = {5, 25, 100};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int size = 0; size < COUNT_OF(rotations); size++) {
            double coverage =
                payoff_coverage(cases[i].world, cases[i].truth, rotations[size], 1000);
            print_message("payoff, %s, %d rotations: %.3f\n", cases[i].name, rotations[size],
                          coverage);
            assert_true(coverage >= 0.93);
            assert_true(coverage <= 0.985 || cases[i].world.model != CHIPS);
        }
    }
}

/* Every table of a pool that has one agent more than seats. */
static void play_round_robin(struct experiment *league, struct world *world, int rotations)
{
    league_open(league, 1, world->seats + 1);
    for (int absent = 0; absent <= world->seats; absent++) {
        int agents[MAX_SEATS];
        for (int i = 0; i < world->seats; i++)
            agents[i] = i + (i >= absent);
        play(world, add_table(league, world, agents), rotations);
    }
}

TEST(ratings_find_plackett_luce_strengths_and_their_intervals_hold_them)
{
    enum { RUNS = 300 };
    static const char *const names[] = {"", "whole rankings", "winners alone", "repeats"};
    for (enum model model = RANKING; model <= REPEATS; model++) {
        struct world world = {model, 4, {-1, -0.5, 0, 0.5, 1}, rng_seeded(model)};
        double mean_of_best = 0;
        int covered = 0;
        for (int run = 0; run < RUNS; run++) {
            struct experiment league;
            struct pool pool = {0};
            play_round_robin(&league, &world, 25);
            struct selection all = selection_of_active(&league, &pool);
            struct ratings ratings = ratings_fit(&all, &pool);
            assert_int_equal(ratings.items[0].ranked_trials, 400);
            mean_of_best += ratings.items[4].elo.value / RUNS;
            for (int agent = 0; agent < 5; agent++)
                covered += covers(ratings.items[agent].elo, ELO_PER_LOGIT * world.skills[agent]);
            pool_free(&pool);
            experiment_close(&league);
        }
        print_message("rating, %s: %.3f; mean %.1f\n", names[model], covered / (5.0 * RUNS),
                      mean_of_best);
        assert_near(mean_of_best, ELO_PER_LOGIT, 6);
        assert_near(covered / (5.0 * RUNS), 0.955, 0.025);
    }
}

/* How often some agent, and some seat, is said to be behind the best. */
static void count_claims(struct world world, int runs, double *of_agents, double *of_seats)
{
    *of_agents = *of_seats = 0;
    for (int run = 0; run < runs; run++) {
        struct experiment league;
        struct pool pool = {0};
        play_round_robin(&league, &world, 25);
        struct selection all = selection_of_active(&league, &pool);
        for (enum holder holder = HELD_BY_SIDE; holder < HOLDERS; holder++) {
            struct earnings earnings = earnings_on(&all, holder, &pool);
            bool claims = false;
            for (int i = 1; i < earnings.count; i++)
                claims |= earning_is_behind(&earnings.items[i]);
            *(holder == HELD_BY_SIDE ? of_agents : of_seats) += (double)claims / runs;
        }
        pool_free(&pool);
        experiment_close(&league);
    }
}

TEST(equal_agents_and_seats_are_seldom_told_apart_and_unequal_agents_often)
{
    double of_agents = 0;
    double of_seats = 0;
    count_claims((struct world){CHIPS, 3, {0}, rng_seeded(8)}, 1000, &of_agents, &of_seats);
    print_message("false claims: %.3f of agents, %.3f of seats\n", of_agents, of_seats);
    assert_near(of_agents, 0.035, 0.025);
    assert_near(of_seats, 0.035, 0.025);
    count_claims((struct world){WINNER, 4, {0}, rng_seeded(10)}, 400, &of_agents, &of_seats);
    assert_true(of_agents < 0.07 && of_seats < 0.07);
    count_claims((struct world){CHIPS, 3, {0, 0.8}, rng_seeded(9)}, 100, &of_agents, &of_seats);
    assert_true(of_agents > 0.9);
}

TEST(a_match_that_stops_on_precision_is_that_precise)
{
    enum { RUNS = 300 };
    struct world world = {CHIPS, 3, {0.6}, rng_seeded(6)};
    struct experiment league;
    league_open(&league, 1, 3);
    league.settings.stop = (struct stop_rule){STOP_PRECISION, .precision = 0.5};
    struct match *match = add_table(&league, &world, in_order);
    int within = 0;
    for (int run = 0; run < RUNS; run++) {
        progress_clear(&match->progress);
        while (stop_judge(&league, match).verdict != VERDICT_PRECISE) {
            int64_t trials = match->progress.outcomes.trials;
            int64_t look = stop_next_look(&league.settings.stop, 3, trials);
            assert_int_equal(look % 3, 0);
            play(&world, match, (look - trials) / 3);
        }
        struct estimate payoff = match_estimate(match, QUANTITY_PAYOFF, HELD_BY_SIDE, 0);
        assert_true(payoff.high - payoff.low <= 1);
        within += fabs(payoff.value - 0.4) <= 0.5;
    }
    assert_true(within >= 0.95 * RUNS);
    experiment_close(&league);
}

TEST(the_interval_of_the_seat_gap_holds_0_where_seats_are_equal)
{
    enum { RUNS = 500 };
    struct world world = {CHIPS, 6, {0}, rng_seeded(7)};
    struct experiment league;
    league_open(&league, 1, 6);
    struct match *match = add_table(&league, &world, in_order);
    int covered = 0;
    for (int run = 0; run < RUNS; run++) {
        progress_clear(&match->progress);
        play(&world, match, 25);
        covered += covers(seat_gap_estimate(match), 0);
    }
    print_message("seat gap: %.3f\n", (double)covered / RUNS);
    assert_true(covered >= 0.95 * RUNS);
    experiment_close(&league);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_distribution_agrees_with_its_tables),
        cmocka_unit_test(sums_merge_to_the_same_bytes_at_any_cut),
        cmocka_unit_test(intervals_of_payoffs_hold_the_truth_as_often_as_they_claim),
        cmocka_unit_test(ratings_find_plackett_luce_strengths_and_their_intervals_hold_them),
        cmocka_unit_test(equal_agents_and_seats_are_seldom_told_apart_and_unequal_agents_often),
        cmocka_unit_test(a_match_that_stops_on_precision_is_that_precise),
        cmocka_unit_test(the_interval_of_the_seat_gap_holds_0_where_seats_are_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
