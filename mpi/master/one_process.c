#include "base/clock.h"
#include "mpi/link/loopback.h"
#include "mpi/master/loop.h"
#include "mpi/worker/worker.h"

#include <stdlib.h>
#include <unistd.h>

static bool pulse(void *session)
{
    return master_session_tend(session);
}

static void take_reply(void *context, const struct bytes *reply)
{
    struct master_session *session = context;
    dispatcher_take_reply(&session->dispatcher, 0, clock_now(), reader_over(reply));
    master_session_tend(session);
}

static void play_orders(struct master_session *session)
{
    struct batch_runner *runner =
        batch_runner_open(session->play->registry, &session->store.experiment.settings);
    struct budget budget = {.pulse = pulse, .context = session};
    struct order_player player = {runner, &budget, &(struct worker_state){0}, take_reply, session};
    struct bytes order = {0};
    while (master_session_tend(session) &&
           dispatcher_order(&session->dispatcher, 0, clock_now(), &order))
        worker_play_order(player, reader_over(&order));
    bytes_free(&order);
    batch_runner_close(runner);
}

void one_process_play(struct play *play)
{
    char host[LOCK_HOST_SIZE] = "";
    gethostname(host, sizeof host - 1);
    char *machine = machine_describe();
    struct hello self = {.host = host, .workers = 1, .machine = machine};
    struct master_session session;
    worker_set_number(0, 1);
    if (master_session_open(&session, play, (struct roll){&self, 1, &(struct worker_share){0}},
                            1)) {
        store_share_inputs(&session.store, play->registry);
        if (store_load_plugins(&session.store, play->registry, &play->status.error))
            play_orders(&session);
        else
            play_end(play, PHASE_FAILED);
    }
    master_session_close(&session);
    free(machine);
}

static void step_rank(void *rank)
{
    worker_rank_step(rank);
}

void lone_rank_play(struct play *play, struct rank_options options)
{
    struct loopback loopback;
    loopback_open(&loopback, 2, step_rank, NULL);
    loopback.context = worker_rank_open(&loopback.ranks[1].transport, options);
    master_play(&loopback.ranks[MASTER_RANK].transport, play);
    worker_rank_close(loopback.context);
    loopback_close(&loopback);
}
