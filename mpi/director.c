#include "mpi/director.h"

#include "base/clock.h"
#include "base/maths.h"
#include "base/version.h"
#include "mpi/signals.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double check_interval = 0.1;
static const double publish_interval = 0.25;
static const double sync_interval = 2;

void play_end(struct play *play, enum phase phase)
{
    if (play->snapshot.phase <= PHASE_PLAYING || phase == PHASE_FAILED)
        play->snapshot.phase = phase;
}

bool play_check_stop(struct play *play)
{
    int signal = signals_caught();
    /* mpirun sends SIGTERM to the ranks of a job that it is ending, and no user asked for that. */
    if (signal == SIGTERM && play->is_supervised)
        play_end(play, PHASE_BROKEN);
    else if (signal || (play->deadline > 0 && clock_now() >= play->deadline) ||
             (play->is_supervised && lock_stop_requested(play->lock)))
        play_end(play, PHASE_STOPPED);
    return play->snapshot.phase > PHASE_PLAYING;
}

void play_publish(struct play *play)
{
    play->snapshot.beats++;
    lock_put_state(play->lock, &play->snapshot, sizeof play->snapshot);
}

/* Numbers the hosts from 0, and lists each with its workers. */
static int *number_hosts(const char *const *hosts, int worker_count, struct bytes *listing)
{
    int *numbers = memory_alloc(worker_count, sizeof *numbers);
    struct host {
        const char *name;
        int workers;
    } *known = memory_alloc(worker_count, sizeof *known);
    int known_count = 0;
    for (int worker = 0; worker < worker_count; worker++) {
        int number = known_count - 1;
        while (number >= 0 && strcmp(known[number].name, hosts[worker]) != 0)
            number--;
        if (number < 0)
            known[number = known_count++].name = hosts[worker];
        known[number].workers++;
        numbers[worker] = number;
    }
    for (int number = 0; number < known_count; number++)
        bytes_printf(listing, "%s%s %d", number ? "\n" : "", known[number].name,
                     known[number].workers);
    free(known);
    return numbers;
}

static void record_launch(struct director *director, const char *hosts, int ranks)
{
    char started[32];
    time_t now = time(NULL);
    struct tm parts;
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    struct bytes record = {0};
    launch_record_put(&record, (struct launch_record){started, hosts, MARATHON_VERSION, ranks});
    journal_add(&director->journal, RECORD_LAUNCH, record.data, record.size);
    bytes_free(&record);
}

bool director_open(struct director *director, struct play *play, const char *const *hosts,
                   int worker_count)
{
    *director = (struct director){.play = play, .refresh = refresh_open(play->path)};
    struct snapshot *snapshot = &play->snapshot;
    struct bytes listing = {0};
    int players = worker_count > 0 ? worker_count : 1;
    int *numbers = number_hosts(hosts, players, &listing);
    bool opened = store_load(&director->store, play->path, NULL, &snapshot->error) &&
                  journal_open(&director->journal, play->path, &snapshot->error) &&
                  foreman_open(&director->foreman, &director->store, &director->journal, numbers,
                               players, &snapshot->error);
    if (opened)
        record_launch(director, bytes_text(&listing), worker_count + 1);
    snprintf(snapshot->hosts, sizeof snapshot->hosts, "%s", bytes_text(&listing));
    snapshot->worker_count = players;
    snapshot->phase = opened ? PHASE_PLAYING : PHASE_FAILED;
    director->started_at = clock_now();
    bytes_free(&listing);
    free(numbers);
    return opened;
}

static void survey_test(const struct store *store, struct snapshot *snapshot)
{
    const struct experiment *experiment = &store->experiment;
    const struct stop_rule *rule = &experiment->settings.stop;
    snapshot->llr = NAN;
    for (int row = 0; rule->kind == STOP_SPRT && row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        if (!shard_holds(store->shard, experiment, row) ||
            match_status(experiment, match) != MATCH_UNFINISHED)
            continue;
        snapshot->llr = match->progress.judgement.llr;
        snapshot->llr_low = maths_log(rule->beta / (1 - rule->alpha));
        snapshot->llr_high = maths_log((1 - rule->beta) / rule->alpha);
        return;
    }
}

static void survey(struct director *director)
{
    const struct foreman *foreman = &director->foreman;
    struct snapshot *snapshot = &director->play->snapshot;
    double now = clock_now();
    double elapsed = now - director->started_at;
    struct standing standing = intake_standing(foreman->experiment, director->store.shard);
    snapshot->trials_done =
        standing.trials_counted + standing.trials_waiting - standing.trials_to_redo;
    snapshot->trials_total =
        standing.trials_counted + standing.trials_waiting + standing.trials_to_play;
    snapshot->matches_done = standing.matches[MATCH_DONE] + standing.matches[MATCH_FAILED];
    snapshot->match_count = snapshot->matches_done + standing.matches[MATCH_UNFINISHED];
    bool is_known = foreman->seconds_reported > 0;
    snapshot->trials_per_second = is_known ? (double)foreman->trials_reported / elapsed : NAN;
    snapshot->seconds_left =
        is_known ? schedule_seconds_left(foreman->schedule) * elapsed / foreman->seconds_reported
                 : NAN;
    survey_test(&director->store, snapshot);
    /* With a million matches this takes a while, and must stay a small share of the time. */
    director->survey_at = now + 200 * (clock_now() - now);
}

static bool keep_files(struct director *director, double now)
{
    struct error *error = &director->play->snapshot.error;
    if (now < director->sync_at)
        return refresh_tend(&director->refresh, &director->journal, error);
    bool synced = journal_sync(&director->journal, error);
    director->sync_at = clock_now() + sync_interval;
    return synced;
}

bool director_tend(struct director *director)
{
    struct play *play = director->play;
    if (play->snapshot.phase != PHASE_FAILED &&
        !journal_write(&director->journal, &play->snapshot.error))
        play_end(play, PHASE_FAILED);
    if (schedule_is_done(director->foreman.schedule))
        play_end(play, PHASE_DONE);
    double now = clock_now();
    if (now >= director->check_at) {
        director->check_at = now + check_interval;
        if (!play_check_stop(play) && !keep_files(director, now))
            play_end(play, PHASE_FAILED);
    }
    if (now >= director->publish_at && play->snapshot.phase == PHASE_PLAYING) {
        director->publish_at = now + publish_interval;
        if (now >= director->survey_at)
            survey(director);
        play_publish(play);
        progress_bar_show(play->bar, &play->snapshot);
    }
    return play->snapshot.phase == PHASE_PLAYING;
}

void director_close(struct director *director)
{
    struct play *play = director->play;
    struct error error;
    refresh_close(&director->refresh);
    if (!journal_close(&director->journal, &error) && play->snapshot.phase != PHASE_FAILED) {
        play->snapshot.error = error;
        play_end(play, PHASE_FAILED);
    }
    play_publish(play);
    progress_bar_clear(play->bar);
    foreman_close(&director->foreman);
    store_close(&director->store);
}
