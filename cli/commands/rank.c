/* What `marathon run` starts on each host. It is no part of the interface. */
#include "cli/command.h"
#include "engines/python/helper.h"
#include "mpi/launch/supervise.h"
#include "mpi/worker/worker.h"

static int run(struct call *call)
{
    if (call_text(call, "--answer")) {
        hosts_print_answer(call->registry, stdout);
        return EXIT_DONE;
    }
    if (call_text(call, "--helper")) {
        helper_serve();
        return EXIT_DONE;
    }
    if (call_text(call, "--worker")) {
        worker_serve(call->registry);
        return EXIT_DONE;
    }
    struct progress_bar bar = progress_bar_open(NULL);
    struct play play = {.path = call_text(call, "--output"),
                        .registry = call->registry,
                        .is_supervised = true,
                        .bar = &bar};
    int64_t token = 0;
    int64_t total = 0;
    int64_t workers = 0;
    if (!call_integer(call, "--token", 0, INT64_MAX, &token) ||
        !call_integer(call, "--total", 0, INT32_MAX, &total) ||
        !call_integer(call, "--workers", 0, INT32_MAX, &workers) ||
        !call_real(call, "--patience", 1, 1e12, &play.limits.patience) ||
        !call_real(call, "--move-limit", 1, 1e12, &play.limits.move_limit))
        return call_fail(call);
    play.workers = (int)total;
    struct launch_part part = {(uint64_t)token, (int)workers, call_text(call, "--copies")};
    if (!play.path)
        error_set(&play.status.error, "rank is started by marathon run, not by hand");
    else if (launch_serve(&play, part))
        return EXIT_DONE;
    call->error = play.status.error;
    return call_fail(call);
}

static const struct flag flags[] = {
    {"--answer", NULL, "print this host's name, cores and version"},
    {"--output", "FILE", "the results file, which only the master opens"},
    {"--token", "N", "of the run that holds its lock"},
    {"--patience", "SECONDS", "as for run"},
    {"--move-limit", "SECONDS", "as for run"},
    {"--workers", "N", "that this rank offers; 0 for one on each CPU"},
    {"--total", "N", "workers to deal among the ranks; 0 for all that they offer"},
    {"--copies", "LIST", "SHA256:DESCRIPTOR of each plugin, in the process that holds the lock"},
    {"--helper", NULL, "under Python: answer the calls that come on the standard input"},
    {"--worker", NULL, "play the orders that come on the standard input"},
};

const struct command rank_command = {
    .name = "rank", .operands = "", COMMAND_FLAGS(flags), .run = run};
