#include "base/text.h"
#include "cli/command.h"
#include "results/store/combine.h"
#include "results/store/lock.h"
#include "tourney/model/people.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

static bool check_output(struct call *call, const char *output)
{
    struct stat written;
    struct stat read;
    if (stat(output, &written) != 0 || written.st_size == 0 || call_text(call, "--fresh"))
        return true;
    for (int i = 0; i < call->operand_count; i++)
        if (stat(call->operands[i], &read) == 0 && read.st_dev == written.st_dev &&
            read.st_ino == written.st_ino)
            return true;
    return error_set(&call->error,
                     "%s exists; name it among the files to merge, choose another "
                     "output, or replace it with --fresh",
                     output);
}

static bool load_all(struct call *call, struct store *merged)
{
    /* Each file stays open until its rows are copied, and a job array may leave thousands. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    bool loaded = store_load(merged, call->operands[0], stderr, &call->error);
    if (loaded)
        store_mend_rows(merged, call->operands[0], stderr);
    for (int i = 1; loaded && i < call->operand_count; i++) {
        struct store other;
        loaded = store_load(&other, call->operands[i], stderr, &call->error);
        if (loaded)
            store_mend_rows(&other, call->operands[i], stderr);
        if (loaded && !store_merge(merged, &other, &call->error))
            loaded = error_prefix(&call->error, "cannot merge %s with %s: ", call->operands[i],
                                  call->operands[0]);
        store_close(&other);
    }
    if (loaded && call_text(call, "--fresh"))
        store_rescue_people(merged, call_text(call, "--output"), stderr);
    if (loaded)
        store_finish_merging(merged);
    return loaded;
}

static void print_result(const struct store *merged, const char *output)
{
    struct standing standing = count_standing(&merged->experiment, merged->shard);
    int open = standing.matches[MATCH_UNFINISHED] + standing.matches[MATCH_FAILED];
    struct people_count people = experiment_people(&merged->experiment);
    char trials[NUMBER_TEXT_SIZE];
    printf("%s holds %s trials of %d matches", output,
           text_from_count(standing.trials_counted + people.games, trials),
           standing.matches[MATCH_DONE] + open + people.matches);
    if (open > 0)
        printf(", of which %d are not done; marathon run CONFIG -o %s plays the rest", open,
               output);
    puts(".");
}

static int run(struct call *call)
{
    const char *name = call_text(call, "--output");
    if (!name) {
        error_set(&call->error, "merge needs -o FILE");
        return call_fail(call);
    }
    char *output = store_resolve_path(name);
    struct lock lock = {0};
    struct store merged = {0};
    bool done = store_check_output(output, &call->error) && check_output(call, output) &&
                lock_take(&lock, output, &call->error) && load_all(call, &merged) &&
                store_save(&merged, output, &call->error);
    if (done)
        print_result(&merged, name);
    store_close(&merged);
    lock_release(&lock);
    free(output);
    return done ? EXIT_DONE : call_fail(call);
}

static const struct flag flags[] = {
    {"--output", "FILE", "the merged file; it may be one of those that are merged", "-o"},
    {"--fresh", NULL, "replace all that the output holds, but for games of people"},
};

const struct command merge_command = {
    .name = "merge",
    .operands = "FILE... -o FILE",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "join results files of one seed, counting shared trials once",
    .example = "marathon merge part-*.h5 -o all.h5",
    COMMAND_FLAGS(flags),
    .run = run,
};
