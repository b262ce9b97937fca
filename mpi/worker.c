#include "mpi/guard.h"
#include "mpi/ranks.h"
#include "mpi/setup.h"
#include "mpi/signals.h"
#include "mpi/watch.h"

#include <stdlib.h>
#include <unistd.h>

static const double listen_interval = 0.025; /* while playing */

/* A message that waits until the order being played is over. */
struct letter {
    struct letter *next;
    enum message_kind kind;
    struct bytes body;
};

struct worker {
    struct post *post;
    struct registry *registry;
    struct player *player; /* NULL between plays */
    struct guard *guard;
    double patience;
    struct letter *letters;
    bool is_halted, is_orphaned;
    struct watch watch;
    double heard_at, listen_at, beat_at;
};

static void file_letter(struct worker *worker, const struct message *message)
{
    struct letter **end = &worker->letters;
    while (*end)
        end = &(*end)->next;
    *end = memory_alloc(1, sizeof **end);
    (*end)->kind = message->kind;
    bytes_put(&(*end)->body, message->body.at, message->body.left);
}

static void listen_to_master(struct worker *worker)
{
    double now = watch_read(&worker->watch);
    struct message message;
    while (post_receive(worker->post, &message)) {
        worker->heard_at = now;
        if (message.kind == MESSAGE_HALT)
            worker->is_halted = true;
        else if (message.kind != MESSAGE_BEAT)
            file_letter(worker, &message);
        if (message.kind == MESSAGE_SETUP)
            worker->is_halted = false;
    }
    worker->listen_at = now + listen_interval;
    if (!worker->player)
        return;
    /* Longer than the supervisor waits, so that on a link that works it is the one to end the job.
     */
    worker->is_orphaned = now - worker->heard_at > 2 * worker->patience;
    if (now >= worker->beat_at) {
        worker->beat_at = now + worker->patience / 5;
        post_send(worker->post, MASTER_RANK, MESSAGE_BEAT, NULL);
    }
}

static bool pulse(void *context)
{
    struct worker *worker = context;
    if (watch_read(&worker->watch) >= worker->listen_at)
        listen_to_master(worker);
    return !worker->is_halted && !worker->is_orphaned;
}

static void say_hello(struct worker *worker, struct bytes *answer)
{
    char host[LOCK_HOST_SIZE] = "";
    char *build = build_describe(worker->registry);
    gethostname(host, sizeof host - 1);
    bytes_put_text(answer, host);
    bytes_put_text(answer, build);
    post_send(worker->post, MASTER_RANK, MESSAGE_HELLO, answer);
    free(build);
}

static void set_up(struct worker *worker, struct reader body, struct bytes *answer)
{
    struct setup setup;
    struct error error;
    if (!setup_take(&body, &setup, worker->registry, &error)) {
        bytes_put_text(answer, error.message);
        post_send(worker->post, MASTER_RANK, MESSAGE_REFUSAL, answer);
        return;
    }
    worker->patience = setup.patience;
    worker->player = player_open(worker->registry, &setup.settings);
    worker->guard = setup.is_guarded ? guard_open(worker->player, setup.patience) : NULL;
}

static void play(struct worker *worker, struct reader order, struct bytes *report)
{
    struct budget budget = {.pulse = pulse, .context = worker, .stopped = worker->is_halted};
    struct order_position position;
    if (worker->guard)
        guard_play(worker->guard, order, &budget, report);
    else if (worker->player)
        order_play(worker->player, order, &budget, &position, report);
    post_send(worker->post, MASTER_RANK, MESSAGE_REPORT, report);
}

static void rest(struct worker *worker)
{
    guard_close(worker->guard);
    if (worker->player)
        player_close(worker->player);
    worker->guard = NULL;
    worker->player = NULL;
}

static enum message_kind obey(struct worker *worker)
{
    struct letter *letter = worker->letters;
    enum message_kind kind = letter->kind;
    struct bytes answer = {0};
    worker->letters = letter->next;
    if (kind == MESSAGE_CALL)
        say_hello(worker, &answer);
    else if (kind == MESSAGE_SETUP)
        set_up(worker, reader_over(&letter->body), &answer);
    else if (kind == MESSAGE_ORDER)
        play(worker, reader_over(&letter->body), &answer);
    else
        rest(worker);
    bytes_free(&answer);
    bytes_free(&letter->body);
    free(letter);
    return kind;
}

bool worker_serve(struct post *post, struct registry *registry)
{
    struct worker worker = {.post = post, .registry = registry};
    double pause = 0;
    double busy_at = 0;
    signals_leave_to_master();
    for (listen_to_master(&worker); !worker.is_orphaned; listen_to_master(&worker)) {
        if (!worker.letters) {
            back_off(&pause, worker.watch.elapsed - busy_at < 0.2 ? 0.001 : 0.01);
            continue;
        }
        if (obey(&worker) == MESSAGE_QUIT)
            return true;
        pause = 0;
        busy_at = watch_read(&worker.watch);
    }
    rest(&worker);
    return false;
}
