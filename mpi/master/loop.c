#include "mpi/master/loop.h"

#include "base/awake_clock.h"

#include <stdlib.h>
#include <string.h>

static const double longest_pause = 0.004;
static const double seconds_to_halt = 2; /* for replies to the orders that are cut short */

enum { MESSAGES_AT_A_TIME = 256, LOSSES_NAMED = 10 };

/* A worker rank, as the master knows it. Rank 1 is the first. */
struct peer {
    int first_worker;
    double heard_at;
    struct bytes orders; /* a bundle that is not sent yet */
};

struct master {
    struct transport *transport;
    struct play *play;
    struct master_session session;
    struct roll roll;
    struct peer *peers;
    int orders_out;
    int losses; /* of workers */
    bool has_warned;
    bool may_have_work; /* for other workers, since a reply has come */
    struct awake_clock watch;
    double pause, beat_at, roll_call_at, sweep_at;
    struct bytes order;
    struct pool pool;
};

static void lose_rank(struct master *master, int peer)
{
    struct run_status *status = &master->play->status;
    const char *host = master->roll.ranks[peer].host ? master->roll.ranks[peer].host : "";
    if (status->phase == PHASE_FAILED)
        return;
    snprintf(status->silent_host, sizeof status->silent_host, "%s", host);
    error_fail(&status->error, "rank %d%s%s fell silent", peer + 1, *host ? " on " : "", host);
    play_end(master->play, PHASE_BROKEN);
}

static void call_roll(struct master *master)
{
    double now = awake_clock_read(&master->watch);
    double patience = master->play->limits.patience;
    if (now < master->roll_call_at)
        return;
    master->roll_call_at = now + 0.25;
    for (int peer = 0; peer < master->roll.count; peer++)
        if (now - master->peers[peer].heard_at > patience)
            lose_rank(master, peer);
    if (now >= master->beat_at) {
        master->beat_at = now + patience / 5;
        transport_send(master->transport, EVERY_WORKER, MESSAGE_BEAT, NULL);
    }
}

static void refuse(struct master *master, int peer, const char *cause)
{
    error_set(&master->play->status.error, "on %s: %s", master->roll.ranks[peer].host, cause);
    play_end(master->play, PHASE_FAILED);
}

static void take_hello(struct master *master, int peer, struct reader *body)
{
    char *build = build_describe(master->play->registry);
    const char *theirs = (master->roll.ranks[peer] = hello_take(body, &master->pool)).build;
    if (strcmp(theirs, build) != 0)
        refuse(master, peer, pool_format(&master->pool, "found %s, not %s", theirs, build));
    free(build);
}

static bool gather_ranks(struct master *master)
{
    transport_send(master->transport, EVERY_WORKER, MESSAGE_CALL, NULL);
    struct message message;
    for (int missing = master->roll.count; missing > 0;) {
        if (transport_receive(master->transport, &message)) {
            if (message.kind == MESSAGE_HELLO)
                take_hello(master, message.from - 1, &message.body);
            missing -= message.kind == MESSAGE_HELLO;
            continue;
        }
        bool is_late = awake_clock_read(&master->watch) > master->play->limits.patience;
        for (int peer = 0; is_late; peer++) {
            if (!master->roll.ranks[peer].host) {
                lose_rank(master, peer);
                return false;
            }
        }
        back_off(&master->pause, longest_pause);
    }
    return master->play->status.phase == PHASE_STARTING;
}

/* Replaces what each rank offers by what it is to hold. */
static void deal_workers(struct master *master)
{
    int64_t offered = 0;
    for (int peer = 0; peer < master->roll.count; peer++)
        offered += master->roll.ranks[peer].workers;
    int64_t wanted = master->play->workers > 0 ? master->play->workers : offered;
    int64_t passed = 0;
    for (int peer = 0, dealt = 0; peer < master->roll.count; peer++) {
        int *workers = &master->roll.ranks[peer].workers;
        passed += *workers;
        *workers = (int)((passed * wanted + offered - 1) / offered) - dealt;
        master->peers[peer].first_worker = dealt;
        dealt += *workers;
    }
}

static bool set_up_ranks(struct master *master)
{
    struct play *play = master->play;
    struct bytes body = {0};
    for (int peer = 0; peer < master->roll.count; peer++, body.size = 0) {
        worker_share_put(&body, master->roll.shares[peer]);
        transport_send(master->transport, peer + 1, MESSAGE_WORKERS, &body);
        master->peers[peer].heard_at = awake_clock_read(&master->watch);
    }
    bool is_whole = setup_put(&body, &master->session.store, play->limits, play->plugins,
                              play->plugin_count, &play->status.error);
    if (is_whole)
        transport_send(master->transport, EVERY_WORKER, MESSAGE_SETUP, &body);
    else
        play_end(play, PHASE_FAILED);
    bytes_free(&body);
    return is_whole;
}

static bool is_handing_out(const struct master *master)
{
    return master->play->status.phase == PHASE_PLAYING && !master->session.is_wrapping_up;
}

/* Gives an order to a worker that holds so many. */
static void offer_order(struct master *master, int peer, int number, int held, double now)
{
    struct dispatcher *dispatcher = &master->session.dispatcher;
    int worker = master->peers[peer].first_worker + number;
    if (schedule_orders_held(dispatcher->schedule, worker) != held ||
        !dispatcher_order(dispatcher, worker, now, &master->order))
        return;
    bundle_put(&master->peers[peer].orders, number, reader_over(&master->order));
    master->orders_out++;
}

static void send_orders(struct master *master, int peer)
{
    struct bytes *orders = &master->peers[peer].orders;
    if (orders->size > 0)
        transport_send(master->transport, peer + 1, MESSAGE_ORDERS, orders);
    orders->size = 0;
}

/* Idle workers come first, so that no order waits in a queue while one could play it. With very
 * many workers this takes a while, and must stay a small share of the time. */
static void sweep(struct master *master)
{
    double now = clock_now();
    if (!master->may_have_work || now < master->sweep_at || !is_handing_out(master))
        return;
    for (int held = 0; held < 2; held++) {
        for (int peer = 0; peer < master->roll.count; peer++) {
            for (int number = 0; number < master->roll.shares[peer].count; number++)
                offer_order(master, peer, number, held, now);
            send_orders(master, peer);
        }
    }
    master->may_have_work = false;
    double spent = clock_now() - now;
    master->sweep_at = now + (spent < 0.05 ? 20 * spent : 1 + spent);
}

static void tell_user(struct master *master, int peer, const char *kind, const char *text)
{
    progress_bar_clear(master->play->bar);
    fprintf(stderr, "marathon: %son %s, %s\n", kind, master->roll.ranks[peer].host, text);
}

static void name_loss(struct master *master, int peer, int number, struct reader reply)
{
    struct crash crash = {0};
    reply_begin(&reply, &crash);
    if (++master->losses <= LOSSES_NAMED)
        tell_user(master, peer, "",
                  pool_format(&master->pool, "worker %d %s; another takes its place%s",
                              master->roll.shares[peer].first + number, crash.cause,
                              master->losses < LOSSES_NAMED ? "" : ", and later ones go unnamed"));
}

static void take_replies(struct master *master, int peer, struct reader bundle)
{
    double now = clock_now();
    struct reader reply;
    for (int number = 0; bundle_take(&bundle, &number, &reply);) {
        enum reply_kind kind = dispatcher_take_reply(
            &master->session.dispatcher, master->peers[peer].first_worker + number, now, reply);
        if (kind == REPLY_CHECKPOINT)
            continue;
        if (kind == REPLY_CRASH)
            name_loss(master, peer, number, reply);
        master->orders_out--;
        master->may_have_work = true;
        if (is_handing_out(master))
            offer_order(master, peer, number, 0, now);
    }
    send_orders(master, peer);
}

/* Sleeps a little if there is none. */
static void take_messages(struct master *master)
{
    struct message message;
    int taken = 0;
    for (; taken < MESSAGES_AT_A_TIME && transport_receive(master->transport, &message); taken++) {
        int peer = message.from - 1;
        master->peers[peer].heard_at = master->watch.elapsed;
        if (message.kind == MESSAGE_REPLIES) {
            take_replies(master, peer, message.body);
            master->pause = 0;
        } else if (message.kind == MESSAGE_REFUSAL) {
            refuse(master, peer, reader_text(&message.body));
        } else if (message.kind == MESSAGE_WARNING && !master->has_warned) {
            tell_user(master, peer, "warning: ", reader_text(&message.body));
            master->has_warned = true;
        }
    }
    if (taken == 0)
        back_off(&master->pause, longest_pause);
}

static void play_orders(struct master *master)
{
    bool has_asked_to_wrap_up = false;
    master->may_have_work = true;
    while (master_session_tend(&master->session)) {
        if (master->session.is_wrapping_up && !has_asked_to_wrap_up)
            transport_send(master->transport, EVERY_WORKER, MESSAGE_WRAP_UP, NULL);
        has_asked_to_wrap_up = master->session.is_wrapping_up;
        if (has_asked_to_wrap_up && master->orders_out == 0)
            play_end(master->play, PHASE_STOPPED);
        sweep(master);
        take_messages(master);
        call_roll(master);
    }
}

/* Collects the finished trials and the checkpoints of the orders that are still out. */
static void halt(struct master *master)
{
    bool is_broken = master->play->status.phase == PHASE_BROKEN;
    double deadline = clock_now() + (is_broken ? seconds_to_halt / 8 : seconds_to_halt);
    transport_send(master->transport, EVERY_WORKER, MESSAGE_HALT, NULL);
    while (master->orders_out > 0 && clock_now() < deadline) {
        take_messages(master);
        master_session_tend(&master->session);
    }
}

void master_play(struct transport *transport, struct play *play)
{
    int count = transport->size - 1;
    struct master master = {.transport = transport, .play = play};
    master.roll = (struct roll){pool_alloc(&master.pool, count, sizeof *master.roll.ranks), count,
                                pool_alloc(&master.pool, count, sizeof *master.roll.shares)};
    master.peers = pool_alloc(&master.pool, count, sizeof *master.peers);
    if (gather_ranks(&master)) {
        deal_workers(&master);
        if (master_session_open(&master.session, play, master.roll, transport->size) &&
            set_up_ranks(&master)) {
            play_orders(&master);
            halt(&master);
        }
        transport_send(transport, EVERY_WORKER, MESSAGE_REST, NULL);
        master_session_close(&master.session);
    } else {
        play_publish(play);
    }
    for (int peer = 0; peer < count; peer++)
        bytes_free(&master.peers[peer].orders);
    bytes_free(&master.order);
    pool_free(&master.pool);
}
