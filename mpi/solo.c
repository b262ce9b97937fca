#include "mpi/guard.h"
#include "mpi/ranks.h"

#include <unistd.h>

static bool pulse(void *director)
{
    return director_tend(director);
}

static void play_orders(struct director *director)
{
    struct play *play = director->play;
    struct player *player = player_open(play->registry, &director->store.experiment.settings);
    struct guard *guard = play->is_guarded ? guard_open(player, play->patience) : NULL;
    struct budget budget = {.pulse = pulse, .context = director};
    struct order_position position;
    struct bytes order = {0};
    struct bytes report = {0};
    while (director_tend(director) && foreman_order(&director->foreman, 0, &order)) {
        report.size = 0;
        if (guard)
            guard_play(guard, reader_over(&order), &budget, &report);
        else
            order_play(player, reader_over(&order), &budget, &position, &report);
        foreman_take_report(&director->foreman, 0, reader_over(&report));
    }
    bytes_free(&order);
    bytes_free(&report);
    guard_close(guard);
    player_close(player);
}

void solo_play(struct play *play)
{
    char host[LOCK_HOST_SIZE] = "";
    gethostname(host, sizeof host - 1);
    struct director director;
    if (director_open(&director, play, (const char *[]){host}, 0)) {
        store_share_inputs(&director.store, play->registry);
        if (store_load_plugins(&director.store, play->registry, &play->snapshot.error))
            play_orders(&director);
        else
            play_end(play, PHASE_FAILED);
    }
    director_close(&director);
}
