#include "mpi/master/loop.h"
#include "base/awake_clock.h"
#include "mpi/link/setup.h"

#include <stdlib.h>
#include <string.h>

static const double longest_pause = 0.004;
static const double seconds_to_halt = 2; /* for replies on the orders that are cut short */

enum { MESSAGES_AT_A_TIME = 256 };

struct master {
    struct transport *transport;
    struct play *play;
    struct master_session session;
    int worker_count;
    const char **hosts;
    double *heard_at;
    int orders_out;
    struct awake_clock watch;
    double pause, beat_at, roll_call_at;
    struct bytes order;
    struct pool pool;
};

static void lose_worker(struct master *master, int worker)
{
    struct run_status *status = &master->play->status;
    const char *host = master->hosts[worker] ? master->hosts[worker] : "";
    if (status->phase == PHASE_FAILED)
        return;
    snprintf(status->silent_host, sizeof status->silent_host, "%s", host);
    error_fail(&status->error, "worker %d%s%s fell silent", worker + 1, *host ? " on " : "", host);
    play_end(master->play, PHASE_BROKEN);
}

static void call_roll(struct master *master)
{
    double now = awake_clock_read(&master->watch);
    if (now < master->roll_call_at)
        return;
    master->roll_call_at = now + 0.25;
    for (int worker = 0; worker < master->worker_count; worker++)
        if (now - master->heard_at[worker] > master->play->patience)
            lose_worker(master, worker);
    if (now >= master->beat_at) {
        master->beat_at = now + master->play->patience / 5;
        transport_send(master->transport, EVERY_WORKER, MESSAGE_BEAT, NULL);
    }
}

static void refuse(struct master *master, int worker, const char *cause)
{
    error_set(&master->play->status.error, "on %s: %s", master->hosts[worker], cause);
    play_end(master->play, PHASE_FAILED);
}

static void take_hello(struct master *master, int worker, struct reader *body)
{
    char *build = build_describe(master->play->registry);
    master->hosts[worker] = pool_text(&master->pool, reader_text(body));
    const char *theirs = reader_text(body);
    if (strcmp(theirs, build) != 0)
        refuse(master, worker, pool_format(&master->pool, "found %s, not %s", theirs, build));
    free(build);
}

static bool gather_workers(struct master *master)
{
    transport_send(master->transport, EVERY_WORKER, MESSAGE_CALL, NULL);
    struct message message;
    for (int missing = master->worker_count; missing > 0;) {
        if (transport_receive(master->transport, &message)) {
            if (message.kind == MESSAGE_HELLO)
                take_hello(master, message.from - 1, &message.body);
            missing -= message.kind == MESSAGE_HELLO;
            continue;
        }
        for (int worker = 0; awake_clock_read(&master->watch) > master->play->patience; worker++) {
            if (!master->hosts[worker]) {
                lose_worker(master, worker);
                return false;
            }
        }
        back_off(&master->pause, longest_pause);
    }
    return master->play->status.phase == PHASE_STARTING;
}

static bool give_order(struct master *master, int worker)
{
    if (!dispatcher_order(&master->session.dispatcher, worker, &master->order))
        return false;
    transport_send(master->transport, worker + 1, MESSAGE_ORDER, &master->order);
    master->orders_out++;
    return true;
}

/* Idle workers come first, so that no order waits in a queue while one could play it. */
static void hand_out(struct master *master)
{
    const struct schedule *schedule = master->session.dispatcher.schedule;
    for (int held = 0; held < 2; held++)
        for (int worker = 0; worker < master->worker_count; worker++)
            if (schedule_orders_held(schedule, worker) == held)
                give_order(master, worker);
}

/* Returns the number of replies, or -1 if no message came. */
static int take_messages(struct master *master)
{
    struct message message;
    int taken = 0;
    int replies = 0;
    for (; taken < MESSAGES_AT_A_TIME && transport_receive(master->transport, &message); taken++) {
        int worker = message.from - 1;
        master->heard_at[worker] = awake_clock_read(&master->watch);
        if (message.kind == MESSAGE_REFUSAL) {
            refuse(master, worker, reader_text(&message.body));
        } else if (message.kind == MESSAGE_REPLY) {
            dispatcher_take_reply(&master->session.dispatcher, worker, message.body);
            master->orders_out--;
            replies++;
        }
    }
    return taken > 0 ? replies : -1;
}

static void play_orders(struct master *master)
{
    struct bytes setup = {0};
    const struct store *store = &master->session.store;
    setup_put(&setup, store,
              &(struct setup){store->experiment.settings, master->play->patience,
                              master->play->is_guarded});
    transport_send(master->transport, EVERY_WORKER, MESSAGE_SETUP, &setup);
    bytes_free(&setup);
    for (int worker = 0; worker < master->worker_count; worker++)
        master->heard_at[worker] = awake_clock_read(&master->watch);
    for (int replies = 1; master_session_tend(&master->session); replies = take_messages(master)) {
        if (replies > 0) {
            hand_out(master);
            master->pause = 0;
        } else if (replies < 0) {
            back_off(&master->pause, longest_pause);
        }
        call_roll(master);
    }
}

/* Collects the trials that were finished in the orders that are still out. */
static void halt(struct master *master)
{
    bool is_broken = master->play->status.phase == PHASE_BROKEN;
    double deadline = clock_now() + (is_broken ? seconds_to_halt / 8 : seconds_to_halt);
    transport_send(master->transport, EVERY_WORKER, MESSAGE_HALT, NULL);
    while (master->orders_out > 0 && clock_now() < deadline) {
        if (take_messages(master) < 0)
            back_off(&master->pause, longest_pause);
        master_session_tend(&master->session);
    }
}

void master_play(struct transport *transport, struct play *play)
{
    struct master master = {
        .transport = transport, .play = play, .worker_count = transport->size - 1};
    master.hosts = pool_alloc(&master.pool, master.worker_count, sizeof *master.hosts);
    master.heard_at = pool_alloc(&master.pool, master.worker_count, sizeof *master.heard_at);
    if (gather_workers(&master)) {
        if (master_session_open(&master.session, play, master.hosts, master.worker_count)) {
            play_orders(&master);
            halt(&master);
        }
        transport_send(transport, EVERY_WORKER, MESSAGE_REST, NULL);
        master_session_close(&master.session);
    } else {
        play_publish(play);
    }
    bytes_free(&master.order);
    pool_free(&master.pool);
}
