#include "results/records/export.h"

#include "base/file.h"
#include "cli/command.h"
#include "engines/python/interpreter.h"
#include "engines/python/python_file.h"
#include "results/records/training.h"
#include "results/report/keys.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const struct flag export_flags[] = {
    {"--format", "pgn|sgf|npz", "by default that of the output's ending, or of the game"},
    {"--where", "KEY=VALUE", "only these matches, as for marathon report; may be repeated"},
    {"--trial", "T", "only the trial of this number, from 0, of each match"},
    {"--rows", "N", "for npz: write NAME-0.npz, NAME-1.npz and so on, of N positions each"},
    {"--output", "FILE", "where to write (default: standard output)", "-o"},
    {"--fresh", NULL, "replace the output, whatever it holds"},
};

struct export_call {
    struct call *call;
    struct store store;
    struct selection selection;
    const struct record_format *format;
    int64_t only_trial; /* or -1 */
    int64_t written;
    int left_out;              /* matches of other games */
    struct training *training; /* in place of `format` */
};

static const char *game_of(const struct export_call *work, int index)
{
    int variant = selection_match(&work->selection, index)->variant;
    return work->store.experiment.variants[variant].recipe->name;
}

/* The one that was asked for, or "". */
static const char *format_name(struct call *call)
{
    const char *name = call_text(call, "--format"), *path = call_text(call, "--output");
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (name)
        return name;
    return dot ? dot + 1 : "";
}

static bool choose_format(struct export_call *work)
{
    struct call *call = work->call;
    if (call_text(call, "--rows"))
        return error_set(&call->error, "--rows is only for --format npz");
    work->format = record_format_named(format_name(call));
    for (int i = 0; i < work->selection.count; i++) {
        const struct record_format *own = record_format_of_game(game_of(work, i));
        if (own && (!work->format || work->format == own)) {
            work->format = own;
            return true;
        }
    }
    return error_set(&call->error,
                     "no match that was chosen of %s is of %s; PGN is for chess, and SGF for go",
                     call->operands[0], work->format ? work->format->game : "chess or go");
}

static bool write_matches(struct export_call *work, FILE *out)
{
    struct call *call = work->call;
    store_share_inputs(&work->store, call->registry);
    for (int i = 0; i < work->selection.count && !(out && ferror(out)); i++) {
        int64_t limit = selection_match(&work->selection, i)->progress.outcomes.trials;
        int64_t first = work->only_trial < 0 ? 0 : work->only_trial;
        limit = work->only_trial >= 0 && first < limit ? first + 1 : limit;
        bool is_other_game =
            work->format && record_format_of_game(game_of(work, i)) != work->format;
        work->left_out += is_other_game;
        if (is_other_game || first >= limit)
            continue;
        /* The last trial is the likeliest to need its agents. */
        struct replay_request request = {&work->store, call->registry, work->selection.rows[i],
                                         limit - 1};
        if (!replay_load_plugins(request, call->registry, stderr, &call->error))
            return false;
        request.trial = first;
        if (work->training ? !training_add(work->training, request, limit, &call->error)
                           : !records_export(request, limit, work->format, out, &call->error))
            return false;
        work->written += limit - first;
    }
    return work->written > 0 || (out && ferror(out)) ||
           error_set(&call->error, "%s holds no such finished trial", call->operands[0]);
}

/* The file is replaced whole, or not at all. */
static bool write_file(struct export_call *work, const char *path)
{
    struct error *error = &work->call->error;
    if (file_is_same(path, work->call->operands[0]))
        return error_set(error, "-o would overwrite the results in %s", path);
    if (!output_check(path, work->format->kind, call_text(work->call, "--fresh"), error))
        return false;
    char *temporary = memory_format("%s.%d.tmp", path, (int)getpid());
    FILE *out = fopen(temporary, "wxe");
    bool done = out ? write_matches(work, out)
                    : error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (out && (ferror(out) | fclose(out)) && done)
        done = error_fail(error, "cannot write %s: %s", path, strerror(errno));
    done = done && file_publish(temporary, path, error);
    if (out && !done)
        unlink(temporary);
    free(temporary);
    if (done)
        fprintf(stderr, "Wrote %" PRId64 " game%s to %s.\n", work->written,
                work->written == 1 ? "" : "s", path);
    return done;
}

/* Where Python must play again, the command starts again before it has written anything. */
static bool meet_python(const struct export_call *work)
{
    for (int i = 0; i < work->selection.count; i++) {
        const struct match *match = selection_match(&work->selection, i);
        const struct progress *progress = &match->progress;
        if (python_file_is_in(work->store.experiment.variants[match->variant].recipe->pinned))
            return python_restart(&work->call->error);
        if (progress->keep >= KEEP_MOVES && progress->kept_trials >= progress->outcomes.trials)
            continue;
        for (int entrant = 0; entrant < match->seats; entrant++)
            if (python_file_is_in(match->played[entrant]->pinned))
                return python_restart(&work->call->error);
    }
    return true;
}

static bool write_records(struct export_call *work, const char *path)
{
    return choose_format(work) && (path ? write_file(work, path) : write_matches(work, stdout));
}

static bool write_training(struct export_call *work, const char *path)
{
    struct call *call = work->call;
    struct training training = {.path = path, .is_fresh = call_text(call, "--fresh")};
    if (!call_integer(call, "--rows", 1, INT32_MAX, &training.piece_rows))
        return false;
    if (!path)
        return error_set(&call->error, "npz needs a file; add -o NAME.npz");
    if (file_is_same(path, call->operands[0]))
        return error_set(&call->error, "-o would overwrite the results in %s", path);
    work->training = &training;
    bool done = write_matches(work, NULL) && training_finish(&training, &call->error);
    work->training = NULL;
    if (done)
        fprintf(stderr, "Wrote %" PRId64 " positions to %d file%s.\n", training.total_rows,
                training.pieces, training.pieces == 1 ? "" : "s");
    training_close(&training);
    return done;
}

static int export_run(struct call *call)
{
    struct export_call work = {.call = call, .only_trial = -1};
    struct pool pool = {0};
    const char *path = call_text(call, "--output");
    path = path && strcmp(path, "-") != 0 ? path : NULL;
    bool done = call_integer(call, "--trial", 0, MAX_TRIALS, &work.only_trial) &&
                store_load(&work.store, call->operands[0], stderr, &call->error);
    if (done)
        work.selection = selection_of_active(&work.store.experiment, &pool);
    done = done &&
           selection_filter(&work.selection, call_list(call, "--where"), &pool, &call->error) &&
           meet_python(&work) &&
           (strcasecmp(format_name(call), "npz") == 0 ? write_training(&work, path)
                                                      : write_records(&work, path));
    if (done && work.left_out)
        fprintf(stderr, "Left out: %d match%s of other games than %s.\n", work.left_out,
                work.left_out == 1 ? "" : "es", work.format->game);
    pool_free(&pool);
    store_close(&work.store);
    return done ? EXIT_DONE : call_fail(call);
}

const struct command export_command = {
    .name = "export",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "write the games of a results file as PGN, SGF or training data",
    .details =
        "Each move has its score, depth, time and nodes, where those were kept. A trial whose\n"
        "moves were not kept is played again, with the same result.",
    .example = "marathon export night.h5 --format pgn -o night.pgn\n"
               "marathon export go.h5 --where size=9 --trial 4 -o game.sgf\n"
               "marathon export selfplay.h5 --format npz --rows 100000 -o data.npz",
    COMMAND_FLAGS(export_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = export_run,
};
