#include "cli/fresh_page.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/output.h"
#include "base/signals.h"
#include "mpi/master/exporter.h"
#include "mpi/master/status.h"
#include "results/html/html.h"
#include "results/replay/replay.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The wait between pages starts short, and doubles up to that between exports. */
static const double first_wait = 1;
static const double share_of_time = 0.05;
static const double seconds_to_finish = 2;

/* Neither needs to exist. */
static bool is_same_place(const char *first, const char *second)
{
    const char *paths[] = {first, second};
    char *folders[2];
    for (int i = 0; i < 2; i++) {
        const char *slash = strrchr(paths[i], '/');
        folders[i] = path_folder(paths[i]);
        paths[i] = slash ? slash + 1 : paths[i];
    }
    bool same = file_is_same(first, second) ||
                (file_is_same(folders[0], folders[1]) && strcmp(paths[0], paths[1]) == 0);
    free(folders[0]);
    free(folders[1]);
    return same;
}

bool fresh_page_check(struct call *call, const char *output)
{
    const char *page = call_text(call, "--html");
    if (!page)
        return true;
    if (strcmp(page, "-") == 0)
        return error_set(&call->error, "--html rewrites its page, so it needs a file, not -");
    if (is_same_place(page, output) || is_same_place(page, call->operands[0]))
        return error_set(&call->error,
                         "--html would overwrite %s; name a page, such as report.html", page);
    char *folder = path_folder(page);
    bool is_writable = access(folder, W_OK | X_OK) == 0 ||
                       error_set(&call->error, "cannot write %s: %s", page, strerror(errno));
    free(folder);
    return is_writable &&
           output_check(page, OUTPUT_REPORT_PAGE, call_text(call, "--fresh"), &call->error);
}

static bool write_page(const struct fresh_page *fresh, const struct live_run *live,
                       struct error *error)
{
    struct store store = {0};
    bool written = store_load(&store, fresh->output, NULL, error);
    if (written) {
        struct report report = report_open(&store.experiment);
        struct bytes html = {0};
        report.tuning = &store.tuning;
        store_share_inputs(&store, fresh->call->registry);
        replay_allow_python_games(&store, fresh->call->registry, NULL);
        html_write(
            (struct html_source){&report, &store, fresh->call->registry, fresh->output, live},
            &html);
        written = file_replace(fresh->page, html.data, html.size, error);
        bytes_free(&html);
        report_close(&report);
    }
    store_close(&store);
    return written;
}

/* False until this process's own run plays: before that, the output may be another experiment's. */
static bool read_status(const char *output, struct run_status *status)
{
    char *path = store_resolve_path(output);
    struct lock lock;
    bool is_playing = lock_watch(&lock, path) && lock.owner.process == getppid() &&
                      lock_get_state(&lock, status, sizeof *status) &&
                      status->phase == PHASE_PLAYING;
    lock_release(&lock);
    free(path);
    return is_playing;
}

static void keep_fresh(struct child *parent, void *context)
{
    const struct fresh_page *fresh = context;
    double longest = exporter_open(fresh->output).interval;
    struct live_run live = {.interval = fmin(first_wait, longest)};
    bool has_complained = false;
    struct reader unused;
    signals_leave_to_master();
    for (double wait = live.interval; child_receive(parent, wait, &unused) == CHILD_SILENT;) {
        struct run_status status;
        struct error error;
        wait = fmin(first_wait, longest);
        if (!read_status(fresh->output, &status))
            continue;
        double started_at = clock_now();
        live = (struct live_run){status.trials_per_second, status.seconds_left, status.hosts,
                                 fmax(live.interval, fmin(2 * live.interval, longest))};
        if (!write_page(fresh, &live, &error) && !has_complained) {
            fprintf(stderr, "warning: the page is not fresh, but the run goes on: %s\n",
                    error.message);
            has_complained = true;
        }
        wait = live.interval = fmax(fmin(live.interval, longest),
                                    fmin((clock_now() - started_at) / share_of_time, 10 * longest));
    }
}

bool fresh_page_open(struct fresh_page *fresh, struct call *call, const char *output)
{
    if (!fresh_page_check(call, output))
        return false;
    *fresh = (struct fresh_page){call, call_text(call, "--html"), output};
    return !fresh->page || child_start(&fresh->keeper, keep_fresh, fresh) ||
           error_fail(&call->error, "cannot start a process for --html: %s", strerror(errno));
}

int fresh_page_close(struct fresh_page *fresh, bool has_output, int code)
{
    if (fresh->keeper.process) {
        child_send(&fresh->keeper, "", 0);
        child_end(&fresh->keeper, seconds_to_finish);
    }
    if (!fresh->page || !has_output)
        return code;
    if (!write_page(fresh, NULL, &fresh->call->error)) {
        call_fail(fresh->call);
        return code == EXIT_DONE ? EXIT_FAILED : code;
    }
    if (!call_text(fresh->call, "--quiet"))
        fprintf(stderr, "The page is %s.\n", fresh->page);
    return code;
}
