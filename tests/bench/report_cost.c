/* Under `mpirun -n 2`: the master's CPU seconds for one report, from receiving it through the
 * journal to sending the next order. Every order is one measured trial, which gives the largest
 * report for the least work. Takes a path for a scratch results file. */
#include "base/clock.h"
#include "mpi/foreman.h"
#include "mpi/order.h"
#include "mpi/post.h"
#include "results/store/combine.h"
#include "tourney/plan.h"

enum { REPORTS = 3000 };

static struct settings one_trial_orders(void)
{
    struct settings settings = settings_default();
    settings.trials = 100 * REPORTS;
    settings.measured = MEASURED_ALL;
    settings.referee.playouts = 1;
    return settings;
}

static void serve(struct post *post, const struct registry *registry)
{
    struct settings settings = one_trial_orders();
    struct player *player = player_open(registry, &settings);
    struct bytes report = {0};
    struct order_position position;
    for (int served = 0; served < REPORTS;) {
        struct message message;
        if (!post_receive(post, &message))
            continue;
        report.size = 0;
        order_play(player, message.body, &(struct budget){0}, &position, &report);
        post_send(post, MASTER_RANK, MESSAGE_REPORT, &report);
        served++;
    }
    bytes_free(&report);
    player_close(player);
}

/* Marks the trial as costly, so that the schedule hands out one at a time. */
static void make_costly(struct reader report, struct bytes *out)
{
    struct crash unused;
    struct harvest harvest;
    struct reader rows;
    struct bytes encoded = {0};
    out->size = 0;
    bytes_put_integer(out, report_begin(&report, &unused));
    struct reader block = reader_block(&report);
    harvest_take(&block, &harvest, &rows);
    bytes_put(&harvest.rows, rows.at, rows.left);
    harvest.cpu_seconds = 10;
    harvest_put(&encoded, &harvest);
    bytes_put_block(out, encoded.data, encoded.size);
    harvest_free(&harvest);
    bytes_free(&encoded);
}

static double direct(struct post *post, struct foreman *foreman)
{
    struct bytes order = {0};
    struct bytes report = {0};
    struct error unused;
    double total = 0;
    for (int round = 0; round < REPORTS; round++) {
        double start = clock_cpu();
        foreman_order(foreman, 0, &order);
        post_send(post, 1, MESSAGE_ORDER, &order);
        total += clock_cpu() - start;
        struct message message;
        do /* only the poll that finds the report is counted */
            start = clock_cpu();
        while (!post_receive(post, &message));
        make_costly(message.body, &report);
        foreman_take_report(foreman, 0, reader_over(&report));
        journal_write(foreman->journal, &unused);
        total += clock_cpu() - start;
    }
    bytes_free(&order);
    bytes_free(&report);
    return total / REPORTS;
}

static bool measure(struct post *post, struct registry *registry, const char *path,
                    struct error *error)
{
    struct single_match match = {"connect4", {"greedy", "random"}, one_trial_orders()};
    struct store store;
    struct journal journal = {0};
    struct foreman foreman = {0};
    store_open(&store);
    bool opened = plan_from_match(&store.experiment, (struct planner){registry}, &match, error) &&
                  store_resume(&store, registry, &(struct resumption){0}, error) &&
                  journal_open(&journal, path, error) &&
                  foreman_open(&foreman, &store, &journal, (int[]){0}, 1, error);
    if (opened)
        printf("%g\n", direct(post, &foreman));
    foreman_close(&foreman);
    store_close(&store);
    return opened && journal_close(&journal, error);
}

int main(int argc, char **argv)
{
    struct post post;
    struct registry registry;
    struct error error = {.message = "usage: mpirun -n 2 report_cost FILE"};
    post_open(&post);
    registry_open(&registry);
    if (post.rank != MASTER_RANK) {
        serve(&post, &registry);
    } else if (argc != 2 || !measure(&post, &registry, argv[1], &error)) {
        fprintf(stderr, "%s\n", error.message);
        post_abort(1);
    }
    registry_close(&registry);
    post_close(&post);
    return 0;
}
