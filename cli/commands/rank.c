/* What `marathon run` starts on each host. It is no part of the interface. */
#include "cli/command.h"
#include "mpi/launch/supervise.h"

static int run(struct call *call)
{
    if (call_text(call, "--answer")) {
        hosts_print_answer(call->registry, stdout);
        return EXIT_DONE;
    }
    struct progress_bar bar = progress_bar_open(NULL);
    struct play play = {.path = call_text(call, "--output"),
                        .registry = call->registry,
                        .is_guarded = call_text(call, "--guarded"),
                        .is_supervised = true,
                        .bar = &bar};
    int64_t token = 0;
    if (!call_integer(call, "--token", 0, INT64_MAX, &token) ||
        !call_real(call, "--patience", 1, 1e12, &play.patience))
        return call_fail(call);
    if (!play.path)
        error_set(&play.status.error, "rank is started by marathon run, not by hand");
    else if (launch_serve(&play, (uint64_t)token))
        return EXIT_DONE;
    call->error = play.status.error;
    return call_fail(call);
}

static const struct flag flags[] = {
    {"--answer", NULL, "print this host's name, cores and version"},
    {"--output", "FILE", "the results file, which only the master opens"},
    {"--token", "N", "of the run that holds its lock"},
    {"--patience", "SECONDS", "of silence after which a worker counts as lost"},
    {"--guarded", NULL, "play in child processes"},
};

const struct command rank_command = {
    .name = "rank", .operands = "", COMMAND_FLAGS(flags), .run = run};
