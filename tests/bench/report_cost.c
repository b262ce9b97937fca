/* Under `mpirun -n 2`: the master's CPU seconds for one reply, from receiving it through the
 * journal to sending the next order. Every order is one measured trial, which gives the largest
 * reply for the least work. Takes a path for a scratch results file. */
#include "base/clock.h"
#include "mpi/link/order.h"
#include "mpi/link/transport.h"
#include "mpi/master/dispatch.h"
#include "results/store/combine.h"
#include "tourney/plan/plan.h"

enum { REPLIES = 3000 };

static struct settings one_trial_orders(void)
{
    struct settings settings = settings_default();
    settings.trials = 100 * REPLIES;
    settings.measured = MEASURED_ALL;
    settings.referee.playouts = 1;
    return settings;
}

static void serve(struct transport *transport, const struct registry *registry)
{
    struct settings settings = one_trial_orders();
    struct batch_runner *player = batch_runner_open(registry, &settings);
    struct bytes reply = {0};
    struct order_position position;
    for (int served = 0; served < REPLIES;) {
        struct message message;
        if (!transport_receive(transport, &message))
            continue;
        reply.size = 0;
        order_play(player, message.body, &(struct budget){0}, &position, &reply);
        transport_send(transport, MASTER_RANK, MESSAGE_REPLY, &reply);
        served++;
    }
    bytes_free(&reply);
    batch_runner_close(player);
}

/* Marks the trial as costly, so that the schedule hands out one at a time. */
static void make_costly(struct reader reply, struct bytes *out)
{
    struct crash unused;
    struct batch_result result;
    struct reader rows;
    struct bytes encoded = {0};
    out->size = 0;
    bytes_put_integer(out, reply_begin(&reply, &unused));
    struct reader block = reader_block(&reply);
    batch_result_take(&block, &result, &rows);
    bytes_put(&result.rows, rows.at, rows.left);
    result.cpu_seconds = 10;
    batch_result_put(&encoded, &result);
    bytes_put_block(out, encoded.data, encoded.size);
    batch_result_free(&result);
    bytes_free(&encoded);
}

static double direct(struct transport *transport, struct dispatcher *dispatcher)
{
    struct bytes order = {0};
    struct bytes reply = {0};
    struct error unused;
    double total = 0;
    for (int round = 0; round < REPLIES; round++) {
        double start = clock_cpu();
        dispatcher_order(dispatcher, 0, &order);
        transport_send(transport, 1, MESSAGE_ORDER, &order);
        total += clock_cpu() - start;
        struct message message;
        do /* only the poll that finds the reply is counted */
            start = clock_cpu();
        while (!transport_receive(transport, &message));
        make_costly(message.body, &reply);
        dispatcher_take_reply(dispatcher, 0, reader_over(&reply));
        journal_write(dispatcher->journal, &unused);
        total += clock_cpu() - start;
    }
    bytes_free(&order);
    bytes_free(&reply);
    return total / REPLIES;
}

static bool measure(struct transport *transport, struct registry *registry, const char *path,
                    struct error *error)
{
    struct single_match match = {"connect4", {"greedy", "random"}, one_trial_orders()};
    struct store store;
    struct journal journal = {0};
    struct dispatcher dispatcher = {0};
    store_open(&store);
    bool opened = plan_from_match(&store.experiment, (struct planner){registry}, &match, error) &&
                  store_resume(&store, registry, &(struct resumption){0}, error) &&
                  journal_open(&journal, path, error) &&
                  dispatcher_open(&dispatcher, &store, &journal, (int[]){0}, 1, error);
    if (opened)
        printf("%g\n", direct(transport, &dispatcher));
    dispatcher_close(&dispatcher);
    store_close(&store);
    return opened && journal_close(&journal, error);
}

int main(int argc, char **argv)
{
    struct transport transport;
    struct registry registry;
    struct error error = {.message = "usage: mpirun -n 2 report_cost FILE"};
    transport_open(&transport, true);
    registry_open(&registry);
    if (transport.rank != MASTER_RANK) {
        serve(&transport, &registry);
    } else if (argc != 2 || !measure(&transport, &registry, argv[1], &error)) {
        fprintf(stderr, "%s\n", error.message);
        transport_abort(1);
    }
    registry_close(&registry);
    transport_close(&transport);
    return 0;
}
