#include "mpi/master/status.h"
#include "base/clock.h"
#include "base/text.h"
#include "cli/command.h"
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

static void print_playing(struct run_status *status)
{
    char text[NUMBER_TEXT_SIZE];
    print_counts(status->trials_done, status->trials_total, status->matches_done,
                 status->match_count);
    bool is_timed = !isnan(status->trials_per_second);
    printf("Rate:      %s%s\n", is_timed ? rate_text(status->trials_per_second, text) : "",
           is_timed ? " trials a second" : "not known yet");
    printf("Time left: %s\n",
           is_timed ? text_from_seconds(status->seconds_left, text) : "not known yet");
    if (!isnan(status->llr))
        printf("LLR:       %.2f (%.2f, %.2f)\n", status->llr, status->llr_low, status->llr_high);
    printf("Workers:   %d\n", status->worker_count);
    char *rest = status->hosts;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, " ");
        printf("  %-24s %s\n", name, line ? line : "...");
    }
}

static void print_stored(const struct store *store, struct standing standing, bool is_running)
{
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
    if (store->checkpoints.count > 0)
        printf("Under way: %d trial%s, saved after %lld moves in all\n", store->checkpoints.count,
               store->checkpoints.count == 1 ? "" : "s",
               (long long)checkpoints_moves(&store->checkpoints));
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
    struct run_status status = {0};
    for (int attempt = 0; attempt < 3 && !lock_get_state(lock, &status, sizeof status); attempt++)
        clock_sleep(0.01);
    printf("State:     running as process %lld on %s%s\n", (long long)lock->owner.process,
           lock->owner.host,
           status.phase == PHASE_PLAYING    ? ""
           : status.phase == PHASE_STARTING ? ", starting"
                                            : ", between launches or exporting");
    if (status.phase == PHASE_PLAYING)
        print_playing(&status);
    return status.phase == PHASE_PLAYING;
}

static int run(struct call *call)
{
    char *path = store_resolve_path(call->operands[0]);
    struct lock lock;
    struct store store = {0};
    struct standing standing;
    bool is_running = lock_watch(&lock, path);
    bool is_shown = is_running && print_running(&lock);
    bool loaded = !is_shown &&
                  store_glance(&store, path, &standing, is_running ? NULL : stderr, &call->error);
    if (loaded)
        print_stored(&store, standing, is_running);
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
