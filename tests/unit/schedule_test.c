/* Drives the schedule with made-up workers, in any order of events. */
#include "tests/support/testing.h"
#include "tourney/count/count.h"
#include "tourney/schedule/schedule.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BATCHES = 512 };

struct bench {
    struct settings settings;
    struct schedule *schedule;
    int *hosts;
};

static void bench_open(struct bench *bench, int workers, int workers_on_a_host)
{
    bench->settings = settings_default();
    bench->hosts = memory_alloc(workers, sizeof *bench->hosts);
    for (int worker = 0; worker < workers; worker++)
        bench->hosts[worker] = worker / workers_on_a_host;
    bench->schedule = schedule_open(&bench->settings, bench->hosts, workers);
}

static void bench_close(struct bench *bench)
{
    schedule_close(bench->schedule);
    free(bench->hosts);
}

static int add_match(struct bench *bench, struct match_plan plan)
{
    int match = schedule_add(bench->schedule, plan);
    schedule_aim(bench->schedule, match, (struct trial_range){0, plan.target});
    return match;
}

/* Finishes the worker's oldest order whole, and adds its trials to `played`, by match. */
static void finish(struct bench *bench, int worker, const double *costs, int64_t *played)
{
    const struct order *order = schedule_oldest_order(bench->schedule, worker);
    struct batch_progress results[MOST_BATCHES];
    for (int i = 0; i < order->count; i++) {
        const struct leased_batch *batch = &order->batches[i];
        results[i] =
            (struct batch_progress){batch->count, (double)batch->count * costs[batch->match]};
        played[batch->match] += batch->count;
    }
    schedule_finish(bench->schedule, worker, results);
}

enum { MATCHES = 6, TRIALS = 600 };

static void finish_in_part(struct bench *bench, int worker, struct rng *rng,
                           int times_played[MATCHES][TRIALS])
{
    const struct order *order = schedule_oldest_order(bench->schedule, worker);
    struct batch_progress results[MOST_BATCHES];
    for (int i = 0; i < order->count; i++) {
        const struct leased_batch *batch = &order->batches[i];
        assert_true(batch->count <=
                    count_boundary(&bench->settings, 2, batch->first) - batch->first);
        int64_t finished = rng_below(rng, 4) ? batch->count : rng_below(rng, batch->count + 1);
        for (int64_t trial = batch->first; trial < batch->first + finished; trial++)
            times_played[batch->match][trial]++;
        results[i] =
            (struct batch_progress){finished, (double)finished * pow(10, batch->match - 5)};
    }
    schedule_finish(bench->schedule, worker, results);
}

static void play_in_any_order(uint64_t seed, int workers)
{
    struct rng rng = rng_seeded(seed);
    struct bench bench;
    int times_played[MATCHES][TRIALS] = {{0}};
    bench_open(&bench, workers, 8);
    bench.settings.measured = 77;
    bench.settings.stop.kind = seed % 2 ? STOP_SPRT : STOP_NEVER;
    int matches = add_match(&bench, (struct match_plan){.target = TRIALS}) + 1;
    schedule_skip(bench.schedule, 0, (struct trial_range){10, 13});
    times_played[0][10] = times_played[0][11] = times_played[0][12] = 1;
    for (int step = 0; matches < MATCHES || !schedule_is_done(bench.schedule); step++) {
        require(step < 5000000, "the schedule does not end, with seed %d", (int)seed);
        int worker = (int)rng_below(&rng, workers);
        int event = (int)rng_below(&rng, 200);
        if (event == 0 && matches < MATCHES)
            matches =
                add_match(&bench, (struct match_plan){.target = TRIALS, .sticky = matches == 3}) +
                1;
        else if (event == 1 && worker % 2)
            schedule_lose(bench.schedule, worker);
        else if (event % 2)
            schedule_lease(bench.schedule, worker);
        else if (schedule_orders_held(bench.schedule, worker))
            finish_in_part(&bench, worker, &rng, times_played);
    }
    for (int match = 0; match < MATCHES; match++)
        for (int trial = 0; trial < TRIALS; trial++)
            assert_int_equal(times_played[match][trial], 1);
    assert_near(schedule_seconds_left(bench.schedule), 0, 1e-6);
    bench_close(&bench);
}

TEST(every_trial_is_played_once_in_any_order_of_events)
{
    static const int worker_counts[] = {1, 2, 7, 64, 3000};
    for (int seed = 0; seed < 20; seed++)
        play_in_any_order(seed, worker_counts[seed % COUNT_OF(worker_counts)]);
}

TEST(matches_advance_together_whatever_they_cost)
{
    static const double costs[] = {1e-6, 1e-3, 60};
    static const int64_t targets[] = {50000000, 40000, 200};
    int64_t played[3] = {0};
    struct bench bench;
    bench_open(&bench, 1, 1);
    for (int match = 0; match < 3; match++)
        add_match(&bench, (struct match_plan){.target = targets[match]});
    while (played[2] < targets[2] / 2) {
        schedule_lease(bench.schedule, 0);
        finish(&bench, 0, costs, played);
    }
    for (int match = 0; match < 3; match++)
        assert_near((double)played[match] / (double)targets[match], 0.5, 0.03);
    bench_close(&bench);
}

TEST(orders_are_sized_by_measured_cost)
{
    for (int exponent = -6; exponent <= 2; exponent++) {
        double cost = pow(10, exponent);
        int64_t played = 0;
        struct bench bench;
        bench_open(&bench, 2, 2);
        add_match(&bench, (struct match_plan){.target = 1000000000});
        for (int round = 0; round < 8; round++) {
            schedule_lease(bench.schedule, 0);
            finish(&bench, 0, &cost, &played);
        }
        const struct order *order = schedule_lease(bench.schedule, 0);
        assert_near(order->seconds, fmax(cost, 0.2), 0.05);
        /* A second order hides the round trip, but must not wait behind a long trial. */
        assert_int_equal(schedule_lease(bench.schedule, 0) != NULL, cost < 1);
        bench_close(&bench);
    }
}

TEST(batches_that_wait_for_a_slow_one_are_bounded)
{
    double cost = 1;
    int64_t played = 0;
    struct bench bench;
    bench_open(&bench, 2, 2);
    add_match(&bench, (struct match_plan){.target = 1000000});
    schedule_lease(bench.schedule, 0);
    while (played < 1000 && schedule_lease(bench.schedule, 1))
        finish(&bench, 1, &cost, &played);
    assert_in_range(played, 16, 100);
    finish(&bench, 0, &cost, &played);
    assert_non_null(schedule_lease(bench.schedule, 1));
    bench_close(&bench);
}

TEST(a_stop_ends_a_match_while_its_orders_are_still_out)
{
    double cost = 1;
    int64_t played = 0;
    struct bench bench;
    bench_open(&bench, 2, 2);
    add_match(&bench, (struct match_plan){.target = 1000});
    schedule_lease(bench.schedule, 0);
    schedule_lease(bench.schedule, 1);
    finish(&bench, 0, &cost, &played);
    schedule_aim(bench.schedule, 0, (struct trial_range){played, played});
    assert_true(schedule_is_done(bench.schedule));
    schedule_finish(bench.schedule, 1, NULL);
    assert_null(schedule_lease(bench.schedule, 0));
    bench_close(&bench);
}

TEST(a_worker_stays_a_minute_with_a_match_that_is_costly_to_begin)
{
    static const double costs[] = {1, 1};
    int64_t played[2] = {0};
    struct bench bench;
    bench_open(&bench, 1, 1);
    for (int match = 0; match < 2; match++)
        add_match(&bench, (struct match_plan){.target = 200, .sticky = true});
    while (played[1] == 0) {
        schedule_lease(bench.schedule, 0);
        finish(&bench, 0, costs, played);
    }
    assert_int_equal(played[0], 60);
    bench_close(&bench);
}

/* A worker's engine runs from an order that names it until one that does not is finished. */
static void check_hosts(const int *running, const struct demand *demands)
{
    for (int host = 0; host < 2; host++) {
        int cores = 0;
        int instances = 0;
        for (int worker = 6 * host; worker < 6 * host + 6; worker++) {
            cores += running[worker] < 0 ? 0 : demands[running[worker]].cores;
            instances += running[worker] == 0 || running[worker] == 1;
        }
        assert_in_range(cores, 0, 6);
        assert_in_range(instances, 0, 2);
    }
}

TEST(heavy_engines_never_crowd_a_host)
{
    static const struct demand demands[] = {
        {1, {{7, 2}, {8, 0}}}, {1, {{9, 0}, {7, 2}}}, {4, {{5, 0}, {8, 0}}}, {1, {{8, 0}, {9, 0}}}};
    static const double costs[] = {1, 0.01, 1, 0.1};
    int64_t played[4] = {0};
    int running[12];
    struct rng rng = rng_seeded(5);
    struct bench bench;
    bench_open(&bench, 12, 6);
    for (int match = 0; match < 4; match++)
        add_match(&bench, (struct match_plan){
                              .target = 300, .demand = demands[match], .sticky = match < 3});
    for (int worker = 0; worker < 12; worker++)
        running[worker] = -1;
    for (int step = 0; !schedule_is_done(bench.schedule); step++) {
        require(step < 1000000, "the schedule does not end");
        int worker = (int)rng_below(&rng, 12);
        const struct order *order = schedule_oldest_order(bench.schedule, worker);
        if (order && rng_below(&rng, 2)) {
            running[worker] = order->count > 0 && running[worker] < 3 ? running[worker] : -1;
            finish(&bench, worker, costs, played);
        } else if ((order = schedule_lease(bench.schedule, worker)) && order->count > 0) {
            running[worker] = order->batches[0].match;
        }
        check_hosts(running, demands);
    }
    for (int match = 0; match < 4; match++)
        assert_int_equal(played[match], 300);
    bench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_trial_is_played_once_in_any_order_of_events),
        cmocka_unit_test(matches_advance_together_whatever_they_cost),
        cmocka_unit_test(orders_are_sized_by_measured_cost),
        cmocka_unit_test(batches_that_wait_for_a_slow_one_are_bounded),
        cmocka_unit_test(a_stop_ends_a_match_while_its_orders_are_still_out),
        cmocka_unit_test(a_worker_stays_a_minute_with_a_match_that_is_costly_to_begin),
        cmocka_unit_test(heavy_engines_never_crowd_a_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
