#include "base/clock.h"
#include "base/text.h"
#include "cli/command.h"
#include "mpi/snapshot.h"
#include "results/store/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_counts(int64_t done, int64_t total, int matches_done, int match_count)
{
    char part[NUMBER_TEXT_SIZE];
    char whole[NUMBER_TEXT_SIZE];
    printf("Trials:    %s of %s (%d%%)\n", text_from_count(done, part),
           text_from_count(total, whole),
           total ? (int)(100.0 * (double)done / (double)total) : 100);
    printf("Matches:   %s of %s ended\n", text_from_count(matches_done, part),
           text_from_count(match_count, whole));
}

static void print_playing(struct snapshot *snapshot)
{
    char text[NUMBER_TEXT_SIZE];
    print_counts(snapshot->trials_done, snapshot->trials_total, snapshot->matches_done,
                 snapshot->match_count);
    bool is_timed = !isnan(snapshot->trials_per_second);
    printf("Rate:      %s%s\n", is_timed ? rate_text(snapshot->trials_per_second, text) : "",
           is_timed ? " trials a second" : "not known yet");
    printf("Time left: %s\n",
           is_timed ? text_from_seconds(snapshot->seconds_left, text) : "not known yet");
    if (!isnan(snapshot->llr))
        printf("LLR:       %.2f (%.2f, %.2f)\n", snapshot->llr, snapshot->llr_low,
               snapshot->llr_high);
    printf("Workers:   %d\n", snapshot->worker_count);
    char *rest = snapshot->hosts;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, " ");
        printf("  %-24s %s\n", name, line ? line : "...");
    }
}

static void print_stored(const struct store *store, bool is_running)
{
    struct standing standing = intake_standing(&store->experiment, store->shard);
    int unfinished = standing.matches[MATCH_UNFINISHED];
    int failed = standing.matches[MATCH_FAILED];
    int ended = standing.matches[MATCH_DONE] + failed;
    int64_t finished = standing.trials_counted + standing.trials_waiting;
    if (!is_running)
        printf("State:     %s\n", unfinished ? "stopped; run the same command again to go on"
                                  : failed   ? "ended with failed matches; see marathon report"
                                             : "complete");
    if (store->shard.count)
        printf("Shard:     %d of %d\n", store->shard.number, store->shard.count);
    print_counts(finished - standing.trials_to_redo, finished + standing.trials_to_play, ended,
                 ended + unfinished);
    if (failed)
        printf("Failed:    %d\n", failed);
    if (store->launch_count > 0) {
        const struct launch_record *last = &store->launches[store->launch_count - 1];
        printf("Launched:  %s, with %d rank%s\n", last->started, last->ranks,
               last->ranks == 1 ? "" : "s");
    }
}

/* False unless a master is playing. */
static bool print_running(const struct lock *lock)
{
    struct snapshot snapshot = {0};
    for (int attempt = 0; attempt < 3 && !lock_get_state(lock, &snapshot, sizeof snapshot);
         attempt++)
        clock_sleep(0.01);
    printf("State:     running as process %lld on %s%s\n", (long long)lock->owner.process,
           lock->owner.host,
           snapshot.phase == PHASE_PLAYING    ? ""
           : snapshot.phase == PHASE_STARTING ? ", starting"
                                              : ", between launches or exporting");
    if (snapshot.phase == PHASE_PLAYING)
        print_playing(&snapshot);
    return snapshot.phase == PHASE_PLAYING;
}

static int run(struct call *call)
{
    char *path = store_resolve_path(call->operands[0]);
    struct lock lock;
    struct store store = {0};
    bool is_running = lock_watch(&lock, path);
    bool is_shown = is_running && print_running(&lock);
    bool loaded = !is_shown && store_load(&store, path, is_running ? NULL : stderr, &call->error);
    if (loaded)
        print_stored(&store, is_running);
    store_close(&store);
    lock_release(&lock);
    free(path);
    return loaded || is_running ? EXIT_DONE : call_fail(call);
}

const struct command status_command = {
    .name = "status",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show how far an experiment is, running or not",
    .example = "marathon status budgets.h5",
    .run = run,
};
