#include "mpi/master/loop.h"
#include "mpi/worker/child.h"

#include <unistd.h>

static bool pulse(void *session)
{
    return master_session_tend(session);
}

static void play_orders(struct master_session *session)
{
    struct play *play = session->play;
    struct batch_runner *runner =
        batch_runner_open(play->registry, &session->store.experiment.settings);
    struct worker_child *worker_child =
        play->is_guarded ? worker_child_open(runner, play->patience) : NULL;
    struct budget budget = {.pulse = pulse, .context = session};
    struct order_position position;
    struct bytes order = {0};
    struct bytes reply = {0};
    while (master_session_tend(session) && dispatcher_order(&session->dispatcher, 0, &order)) {
        reply.size = 0;
        if (worker_child)
            worker_child_play(worker_child, reader_over(&order), &budget, &reply);
        else
            order_play(runner, reader_over(&order), &budget, &position, &reply);
        dispatcher_take_reply(&session->dispatcher, 0, reader_over(&reply));
    }
    bytes_free(&order);
    bytes_free(&reply);
    worker_child_close(worker_child);
    batch_runner_close(runner);
}

void one_process_play(struct play *play)
{
    char host[LOCK_HOST_SIZE] = "";
    gethostname(host, sizeof host - 1);
    struct master_session session;
    if (master_session_open(&session, play, (const char *[]){host}, 0)) {
        store_share_inputs(&session.store, play->registry);
        if (store_load_plugins(&session.store, play->registry, &play->status.error))
            play_orders(&session);
        else
            play_end(play, PHASE_FAILED);
    }
    master_session_close(&session);
}
