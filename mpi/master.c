#include "mpi/ranks.h"
#include "mpi/setup.h"
#include "mpi/watch.h"

#include <stdlib.h>
#include <string.h>

static const double longest_pause = 0.004;
static const double seconds_to_halt = 2; /* for reports on the orders that are cut short */

enum { MESSAGES_AT_A_TIME = 256 };

struct master {
    struct post *post;
    struct play *play;
    struct director director;
    int worker_count;
    const char **hosts;
    double *heard_at;
    int orders_out;
    struct watch watch;
    double pause, beat_at, roll_call_at;
    struct bytes order;
    struct pool pool;
};

static void lose_worker(struct master *master, int worker)
{
    struct snapshot *snapshot = &master->play->snapshot;
    const char *host = master->hosts[worker] ? master->hosts[worker] : "";
    if (snapshot->phase == PHASE_FAILED)
        return;
    snprintf(snapshot->silent_host, sizeof snapshot->silent_host, "%s", host);
    error_fail(&snapshot->error, "worker %d%s%s fell silent", worker + 1, *host ? " on " : "",
               host);
    play_end(master->play, PHASE_BROKEN);
}

static void call_roll(struct master *master)
{
    double now = watch_read(&master->watch);
    if (now < master->roll_call_at)
        return;
    master->roll_call_at = now + 0.25;
    for (int worker = 0; worker < master->worker_count; worker++)
        if (now - master->heard_at[worker] > master->play->patience)
            lose_worker(master, worker);
    if (now >= master->beat_at) {
        master->beat_at = now + master->play->patience / 5;
        post_send(master->post, EVERY_WORKER, MESSAGE_BEAT, NULL);
    }
}

static void refuse(struct master *master, int worker, const char *cause)
{
    error_set(&master->play->snapshot.error, "on %s: %s", master->hosts[worker], cause);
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
    post_send(master->post, EVERY_WORKER, MESSAGE_CALL, NULL);
    struct message message;
    for (int missing = master->worker_count; missing > 0;) {
        if (post_receive(master->post, &message)) {
            if (message.kind == MESSAGE_HELLO)
                take_hello(master, message.from - 1, &message.body);
            missing -= message.kind == MESSAGE_HELLO;
            continue;
        }
        for (int worker = 0; watch_read(&master->watch) > master->play->patience; worker++) {
            if (!master->hosts[worker]) {
                lose_worker(master, worker);
                return false;
            }
        }
        back_off(&master->pause, longest_pause);
    }
    return master->play->snapshot.phase == PHASE_STARTING;
}

static bool give_order(struct master *master, int worker)
{
    if (!foreman_order(&master->director.foreman, worker, &master->order))
        return false;
    post_send(master->post, worker + 1, MESSAGE_ORDER, &master->order);
    master->orders_out++;
    return true;
}

/* Idle workers come first, so that no order waits in a queue while one could play it. */
static void hand_out(struct master *master)
{
    const struct schedule *schedule = master->director.foreman.schedule;
    for (int held = 0; held < 2; held++)
        for (int worker = 0; worker < master->worker_count; worker++)
            if (schedule_orders_held(schedule, worker) == held)
                give_order(master, worker);
}

/* Returns the number of reports, or -1 if no message came. */
static int take_messages(struct master *master)
{
    struct message message;
    int taken = 0;
    int reports = 0;
    for (; taken < MESSAGES_AT_A_TIME && post_receive(master->post, &message); taken++) {
        int worker = message.from - 1;
        master->heard_at[worker] = watch_read(&master->watch);
        if (message.kind == MESSAGE_REFUSAL) {
            refuse(master, worker, reader_text(&message.body));
        } else if (message.kind == MESSAGE_REPORT) {
            foreman_take_report(&master->director.foreman, worker, message.body);
            master->orders_out--;
            reports++;
        }
    }
    return taken > 0 ? reports : -1;
}

static void play_orders(struct master *master)
{
    struct bytes setup = {0};
    setup_put(&setup, &master->director.store, master->play);
    post_send(master->post, EVERY_WORKER, MESSAGE_SETUP, &setup);
    bytes_free(&setup);
    for (int worker = 0; worker < master->worker_count; worker++)
        master->heard_at[worker] = watch_read(&master->watch);
    for (int reports = 1; director_tend(&master->director); reports = take_messages(master)) {
        if (reports > 0) {
            hand_out(master);
            master->pause = 0;
        } else if (reports < 0) {
            back_off(&master->pause, longest_pause);
        }
        call_roll(master);
    }
}

/* Collects the trials that were finished in the orders that are still out. */
static void halt(struct master *master)
{
    bool is_broken = master->play->snapshot.phase == PHASE_BROKEN;
    double deadline = clock_now() + (is_broken ? seconds_to_halt / 8 : seconds_to_halt);
    post_send(master->post, EVERY_WORKER, MESSAGE_HALT, NULL);
    while (master->orders_out > 0 && clock_now() < deadline) {
        if (take_messages(master) < 0)
            back_off(&master->pause, longest_pause);
        director_tend(&master->director);
    }
}

void master_play(struct post *post, struct play *play)
{
    struct master master = {.post = post, .play = play, .worker_count = post->size - 1};
    master.hosts = pool_alloc(&master.pool, master.worker_count, sizeof *master.hosts);
    master.heard_at = pool_alloc(&master.pool, master.worker_count, sizeof *master.heard_at);
    if (gather_workers(&master)) {
        if (director_open(&master.director, play, master.hosts, master.worker_count)) {
            play_orders(&master);
            halt(&master);
        }
        post_send(post, EVERY_WORKER, MESSAGE_REST, NULL);
        director_close(&master.director);
    } else {
        play_publish(play);
    }
    bytes_free(&master.order);
    pool_free(&master.pool);
}
