/* What the commands that play an experiment share. */
#ifndef MARATHON_CLI_PLAYING_H
#define MARATHON_CLI_PLAYING_H

#include "cli/command.h"
#include "mpi/run.h"

/* For a command's table of flags. */
/* clang-format off */
#define PLAYING_FLAGS \
    {"--workers", "N", "processes that play; one on each core by default, and 0 plays in this one"}, \
    {"--workers-per-rank", "N", "under your own mpirun or srun: the workers that each rank holds (1)"}, \
    {"--hosts", "FILE", "play on the machines that this file names, reached by ssh"}, \
    {"--for", "TIME", "stop after this long, as in 90s, 15m or 8h, and exit with 85"}, \
    {"--patience", "TIME", "how long a process may be stopped or cut off before it is lost (20s)"}, \
    {"--move-limit", "TIME", "how long a move may take without polling before its worker is lost (10m)"}, \
    {"--fresh", NULL, "replace all that the output holds, but for games of people"}, \
    {"--quiet", NULL, "show no progress", "-q"}
#define CONFIG_OUTPUT_FLAG \
    {"--output", "FILE", "the results file; the config's name with .h5 by default", "-o"}
#define SHARD_FLAG {"--shard", "K/N", "only part K, from 1, of N parts of the matches"}
/* clang-format on */

/* --output, or else the config's stem with .h5, in the registry's pool. Fails if that is the
 * config. */
bool playing_output(struct call *call, const char *config, const char **output);

/* Reads a flag such as --for 8h, if it is given. */
bool playing_time(struct call *call, const char *flag, double least, double *seconds);

/* Reads --shard. */
bool playing_shard(struct call *call, struct shard *shard);

/* How far `marathon tune` has come. */
struct tuning_preview {
    int rounds_done, rounds;
    bool is_done;
};

/* Checks a config with `tune` against what is stored at `output`, and changes nothing. */
bool playing_preview_tuning(struct call *call, const char *output, struct tuning_preview *preview);

/* Opens a run by the flags, with `output` NULL for a temporary one. A worker then only serves; in
 * any other process `play` is called. Returns the exit code. */
int playing_run(struct call *call, const char *output, int (*play)(struct call *, struct run *));

/* As call_fail, unless it was a request to stop that cut the planning short. */
int playing_fail(const struct call *call, const struct run *run);

/* Prints the warnings and where the results are, and returns the exit code that their state gives.
 */
int playing_finish(const struct run *run, struct store *store);

#endif
