#include "mpi/master/session.h"

#include "base/clock.h"
#include "base/maths.h"
#include "base/signals.h"
#include "base/version.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const double check_interval = 0.1;
static const double publish_interval = 0.25;
static const double sync_interval = 2;

void play_end(struct play *play, enum phase phase)
{
    if (play->status.phase <= PHASE_PLAYING || phase == PHASE_FAILED)
        play->status.phase = phase;
}

bool play_check_stop(struct play *play)
{
    int signal = signals_caught();
    /* mpirun sends SIGTERM to the ranks of a launch that it is ending, and no user asked for that.
     */
    if (signal == SIGTERM && play->is_supervised)
        play_end(play, PHASE_BROKEN);
    else if (signal || (play->deadline > 0 && clock_now() >= play->deadline) ||
             (play->is_supervised && lock_get_request(play->lock) == REQUEST_STOP))
        play_end(play, PHASE_STOPPED);
    return play->status.phase > PHASE_PLAYING;
}

void play_publish(struct play *play)
{
    play->status.beats++;
    lock_put_state(play->lock, &play->status, sizeof play->status);
}

/* Returns each worker's host, numbered from 0. Fills the shares, and lists the hosts. */
static int *number_hosts(struct roll roll, int worker_count, struct bytes *listing)
{
    int *numbers = memory_alloc(worker_count, sizeof *numbers);
    int *host_of = memory_alloc(roll.count, sizeof *host_of);
    struct host {
        const char *name;
        int workers;
    } *known = memory_alloc(roll.count, sizeof *known);
    int known_count = 0;
    for (int rank = 0, worker = 0; rank < roll.count; rank++) {
        const struct hello *hello = &roll.ranks[rank];
        int number = known_count - 1;
        while (number >= 0 && strcmp(known[number].name, hello->host) != 0)
            number--;
        if (number < 0)
            known[number = known_count++].name = hello->host;
        host_of[rank] = number;
        roll.shares[rank] = (struct worker_share){hello->workers, known[number].workers};
        known[number].workers += hello->workers;
        for (int i = 0; i < hello->workers; i++)
            numbers[worker++] = number;
    }
    for (int rank = 0; rank < roll.count; rank++)
        roll.shares[rank].on_host = known[host_of[rank]].workers;
    for (int number = 0; number < known_count; number++)
        if (known[number].workers > 0)
            bytes_printf(listing, "%s%s %d", listing->size ? "\n" : "", known[number].name,
                         known[number].workers);
    free(host_of);
    free(known);
    return numbers;
}

/* A line for each host that plays, from the first of its ranks that does. */
static void list_machines(struct roll roll, struct bytes *machines)
{
    for (int rank = 0; rank < roll.count; rank++)
        if (roll.shares[rank].count > 0 && roll.shares[rank].first == 0)
            bytes_printf(machines, "%s\t%s\n", roll.ranks[rank].host, roll.ranks[rank].machine);
}

static const char **name_hosts(struct roll roll, int worker_count, struct pool *pool)
{
    const char **names = pool_alloc(pool, (size_t)worker_count, sizeof *names);
    for (int rank = 0, worker = 0; rank < roll.count; rank++) {
        const char *name = pool_text(pool, roll.ranks[rank].host);
        for (int i = 0; i < roll.ranks[rank].workers; i++)
            names[worker++] = name;
    }
    return names;
}

static void record_launch(struct master_session *session, struct roll roll, const char *hosts,
                          int ranks)
{
    char started[CLOCK_TEXT_SIZE];
    clock_utc_text(started);
    struct bytes record = {0};
    struct bytes machines = {0};
    list_machines(roll, &machines);
    launch_record_put(&record, (struct launch_record){started, hosts, MARATHON_VERSION, ranks,
                                                      bytes_text(&machines)});
    journal_add(&session->journal, RECORD_LAUNCH, record.data, record.size);
    bytes_free(&machines);
    bytes_free(&record);
}

bool master_session_open(struct master_session *session, struct play *play, struct roll roll,
                         int processes)
{
    *session = (struct master_session){.play = play, .exporter = exporter_open(play->path)};
    struct run_status *status = &play->status;
    struct bytes listing = {0};
    int workers = 0;
    for (int rank = 0; rank < roll.count; rank++)
        workers += roll.ranks[rank].workers;
    int *numbers = number_hosts(roll, workers, &listing);
    bool opened = store_load(&session->store, play->path, NULL, &status->error) &&
                  journal_open(&session->journal, play->path,
                               experiment_format(&session->store.experiment), &status->error) &&
                  dispatcher_open(&session->dispatcher, &session->store, &session->journal, numbers,
                                  workers, &status->error);
    session->dispatcher.host_names = name_hosts(roll, workers, &session->store.experiment.pool);
    if (opened)
        record_launch(session, roll, bytes_text(&listing), processes);
    snprintf(status->hosts, sizeof status->hosts, "%s", bytes_text(&listing));
    status->worker_count = workers;
    status->phase = opened ? PHASE_PLAYING : PHASE_FAILED;
    session->started_at = clock_now();
    bytes_free(&listing);
    free(numbers);
    return opened;
}

static void survey_test(const struct store *store, struct run_status *status)
{
    const struct experiment *experiment = &store->experiment;
    const struct stop_rule *rule = &experiment->settings.stop;
    status->llr = NAN;
    for (int row = 0; rule->kind == STOP_SPRT && row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        if (!shard_holds(store->shard, experiment, row) ||
            match_status(experiment, match) != MATCH_UNFINISHED)
            continue;
        status->llr = match->progress.judgement.llr;
        status->llr_low = maths_log(rule->beta / (1 - rule->alpha));
        status->llr_high = maths_log((1 - rule->beta) / rule->alpha);
        return;
    }
}

static void survey(struct master_session *session)
{
    const struct dispatcher *dispatcher = &session->dispatcher;
    struct run_status *status = &session->play->status;
    double now = clock_now();
    double elapsed = now - session->started_at;
    struct standing standing = count_standing(dispatcher->experiment, session->store.shard);
    status->trials_done =
        standing.trials_counted + standing.trials_waiting - standing.trials_to_redo;
    status->trials_total =
        standing.trials_counted + standing.trials_waiting + standing.trials_to_play;
    status->matches_done = standing.matches[MATCH_DONE] + standing.matches[MATCH_FAILED];
    status->match_count = status->matches_done + standing.matches[MATCH_UNFINISHED];
    status->seconds_left = dispatcher_seconds_left(dispatcher, now, elapsed);
    status->trials_per_second =
        isnan(status->seconds_left) ? NAN : (double)dispatcher->trials_reported / elapsed;
    survey_test(&session->store, status);
    /* With a million matches this takes a while, and must stay a small share of the time. */
    session->survey_at = now + 200 * (clock_now() - now);
}

static bool keep_files(struct master_session *session, double now)
{
    struct error *error = &session->play->status.error;
    if (!lock_check(session->play->lock, session->play->path, error))
        return false;
    if (now < session->sync_at)
        return exporter_tend(&session->exporter, &session->journal, error);
    bool synced = journal_sync(&session->journal, error);
    session->sync_at = clock_now() + sync_interval;
    return synced;
}

bool master_session_tend(struct master_session *session)
{
    struct play *play = session->play;
    if (play->status.phase != PHASE_FAILED &&
        !journal_write(&session->journal, &play->status.error))
        play_end(play, PHASE_FAILED);
    if (schedule_is_done(session->dispatcher.schedule))
        play_end(play, PHASE_DONE);
    double now = clock_now();
    if (now >= session->check_at) {
        session->check_at = now + check_interval;
        session->is_wrapping_up =
            play->is_supervised && lock_get_request(play->lock) == REQUEST_WRAP_UP;
        if (!play_check_stop(play) && !keep_files(session, now))
            play_end(play, PHASE_FAILED);
    }
    if (now >= session->publish_at && play->status.phase == PHASE_PLAYING) {
        session->publish_at = now + publish_interval;
        if (now >= session->survey_at)
            survey(session);
        play_publish(play);
        progress_bar_show(play->bar, &play->status);
    }
    return play->status.phase == PHASE_PLAYING;
}

void master_session_close(struct master_session *session)
{
    struct play *play = session->play;
    struct error error;
    exporter_close(&session->exporter);
    if (!journal_close(&session->journal, &error) && play->status.phase != PHASE_FAILED) {
        play->status.error = error;
        play_end(play, PHASE_FAILED);
    }
    play_publish(play);
    progress_bar_clear(play->bar);
    dispatcher_close(&session->dispatcher);
    store_close(&session->store);
}
