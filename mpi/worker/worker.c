#include "mpi/worker/worker.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/signals.h"
#include "mpi/link/order.h"
#include "mpi/link/setup.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool send_checkpoint(void *context, const struct bytes *checkpoint)
{
    const struct order_player *player = context;
    struct bytes reply = {0};
    bytes_put_integer(&reply, REPLY_CHECKPOINT);
    bytes_put(&reply, checkpoint->data, checkpoint->size);
    player->send(player->context, &reply);
    bytes_free(&reply);
    return player->state->wish == WISH_PLAY;
}

void worker_play_order(struct order_player player, struct reader order)
{
    struct worker_state *state = player.state;
    struct order_terms terms = order_terms_take(&order);
    double now = clock_now();
    struct shift shift = {player.budget, now + terms.seconds, &state->trial,
                          .saver = {send_checkpoint, &player, terms.save_interval}};
    struct bytes reply = {0};
    struct batch batch;
    bytes_put_integer(&reply, REPLY_RESULTS);
    if (order.left == 0)
        batch_runner_rest(player.runner);
    for (int64_t index = 0; order.left > 0 && batch_take(&order, &batch); index++) {
        if (player.budget->stopped || state->wish != WISH_PLAY ||
            (index > 0 && now > shift.deadline))
            break;
        shift.checkpoints = reader_block(&order);
        state->trial = batch.first;
        state->batch = index;
        state->polls++;
        struct batch_result result;
        double began = now;
        batch_runner_play(player.runner, &batch, shift, &result);
        now = clock_now();
        reply_put_result(&reply, &result, now - began);
        batch_result_free(&result);
    }
    state->batch = -1;
    player.send(player.context, &reply);
    bytes_free(&reply);
}

static bool pulse(void *context)
{
    struct worker_state *state = context;
    state->polls++;
    return state->wish != WISH_HALT;
}

static void send_to_rank(void *rank, const struct bytes *reply)
{
    child_send(rank, reply->data, reply->size);
}

/* A worker that seems to leak ends between two orders, and its rank starts another. */
static void play_orders(struct order_player player, double memory)
{
    double first_size = 0;
    for (struct reader order; child_receive(player.context, INFINITY, &order) == CHILD_MESSAGE;) {
        player.budget = &(struct budget){.pulse = pulse, .context = player.state};
        worker_play_order(player, order);
        double size = process_resident_bytes();
        first_size = first_size > 0 ? first_size : size;
        if (size > 2 * first_size && size > memory / 2)
            return;
    }
}

void worker_set_number(int number, int on_host)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    setenv("MARATHON_WORKER", text, true);
    snprintf(text, sizeof text, "%d", on_host);
    setenv("MARATHON_HOST_WORKERS", text, true);
}

/* When memory runs out, the kernel should take a worker rather than a rank. */
static void offer_to_be_killed(void)
{
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    file_write_all(score, "1000", 4);
    close(score);
}

static struct worker_state *take_place(struct greeting greeting, struct error *error)
{
    worker_set_number(greeting.number, greeting.on_host);
    offer_to_be_killed();
    void *state = mmap(NULL, sizeof(struct worker_state), PROT_READ | PROT_WRITE, MAP_SHARED,
                       greeting.state_file, greeting.state_offset);
    if (state == MAP_FAILED)
        error_fail(error, "a worker cannot share memory with its rank: %s", strerror(errno));
    close(greeting.state_file);
    return state == MAP_FAILED ? NULL : state;
}

void worker_serve(struct registry *registry)
{
    struct error error;
    signals_catch();
    signals_leave_to_master();
    struct child rank = child_open_parent();
    struct reader message;
    struct greeting greeting;
    struct settings settings;
    if (child_receive(&rank, INFINITY, &message) != CHILD_MESSAGE || message.left < sizeof greeting)
        return;
    memcpy(&greeting, reader_take(&message, sizeof greeting), sizeof greeting);
    struct worker_state *state = take_place(greeting, &error);
    bool is_ready = state && setup_apply(&message, &settings, registry, &error);
    child_send(&rank, error.message, is_ready ? 0 : strlen(error.message));
    if (is_ready) {
        struct batch_runner *runner = batch_runner_open(registry, &settings);
        play_orders((struct order_player){runner, NULL, state, send_to_rank, &rank},
                    greeting.memory);
        batch_runner_close(runner);
    }
    bytes_free(&rank.received);
    bytes_free(&rank.unsent);
}
