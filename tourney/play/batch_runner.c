#include "tourney/play/batch_runner.h"

#include "base/clock.h"
#include "engines/games/chess/chess.h"
#include "engines/games/chess/tablebases.h"
#include "engines/play/trial_save.h"
#include "tourney/play/batch_sums.h"
#include "tourney/play/core_pins.h"
#include "tourney/play/engine_cache.h"
#include "tourney/play/opening_watch.h"

#include <stdlib.h>
#include <string.h>

/* Of the moves in the message of a failure, in bytes. */
enum { LONGEST_MOVES_TEXT = 4000 };

struct batch_runner {
    struct settings settings;
    struct engine_cache cache;
    struct batch_sums *batch_sums;
    struct openings openings;
    struct opening_watch watch;
    struct arbiter tablebases;
    struct bytes text; /* a trial's moves */
    struct bytes searches, times;
    struct core_pins pins;
    bool lacked_cores; /* and has said so */
};

/* A batch in progress. */
struct batch_play {
    struct batch_runner *runner;
    const struct batch *batch;
    struct batch_result *result;
    struct trial_terms terms;
    struct trial *trial; /* one of `lanes` */
    struct trial *lanes;
    bool runs_together; /* all at random, so untimed, and without openings */
    struct trace *trace;
    struct referee_agent *referee; /* NULL for none */
    struct budget *budget;
    struct reader stored_rows, checkpoints;
    struct saver saver;
    struct rotation_sums *rotations; /* NULL unless the game has payoffs of its own */
    double seconds[MAX_SEATS], outside_cpu_seconds[MAX_SEATS]; /* by side */
    struct error *error;
};

struct batch_runner *batch_runner_open(const struct registry *registry,
                                       const struct settings *settings)
{
    struct batch_runner *runner = memory_alloc(1, sizeof *runner);
    runner->settings = *settings;
    runner->cache.registry = registry;
    runner->batch_sums = batch_sums_open();
    runner->openings = openings_for(settings);
    return runner;
}

void batch_runner_close(struct batch_runner *runner)
{
    if (!runner)
        return;
    engine_cache_close(&runner->cache);
    batch_sums_close(runner->batch_sums);
    openings_free(&runner->openings);
    opening_watch_free(&runner->watch);
    free(runner->tablebases.context);
    bytes_free(&runner->text);
    bytes_free(&runner->searches);
    bytes_free(&runner->times);
    core_pins_release(&runner->pins);
    free(runner);
}

void batch_runner_rest(struct batch_runner *runner)
{
    engine_cache_rest(&runner->cache);
    core_pins_release(&runner->pins);
}

void batch_runner_warm_up(struct batch_runner *runner, const struct batch *batch)
{
    struct lineup lineup;
    struct error unused;
    struct budget unlimited = {0};
    if (!engine_cache_line_up(&runner->cache, batch, &lineup, &unused))
        return;
    for (int side = 0; side < MAX_SEATS; side++) {
        struct agent *agent = lineup.agents[side];
        if (agent && agent->algorithm->probe)
            agent->algorithm->probe(agent, &unlimited, &unused);
    }
}

static bool read_openings(struct batch_runner *runner, struct error *error)
{
    const char *sha256 = runner->settings.openings;
    if (!*sha256 || runner->openings.count)
        return true;
    const struct input *file = inputs_find(&runner->cache.registry->inputs, sha256);
    if (!file)
        return error_fail(error, "the openings file is missing from the experiment's inputs");
    return openings_read(&runner->openings, file, error);
}

static const char *moves_text(struct batch_runner *runner, struct trial *trial)
{
    runner->text.size = 0;
    move_list_print(&trial->moves, trial->variant, trial->scratch, &runner->text);
    return bytes_text(&runner->text);
}

static struct note_texts notes_text(struct batch_runner *runner, struct trial *trial)
{
    runner->searches.size = runner->times.size = 0;
    move_notes_print(trial->notes, trial->moves.count, bytes_text(&trial->visits),
                     &runner->searches, &runner->times);
    return (struct note_texts){bytes_text(&runner->searches), bytes_text(&runner->times)};
}

static char *describe_failure(struct batch_play *play)
{
    const char *moves = moves_text(play->runner, play->trial);
    const char *named = strstr(play->error->message, "after the moves ");
    if (!*moves || (named && strcmp(named + strlen("after the moves "), moves) == 0))
        return memory_text(play->error->message);
    size_t length = play->runner->text.size;
    while (length > LONGEST_MOVES_TEXT || (moves[length] && moves[length] != ' '))
        length--;
    return memory_format("%s; the moves were: %.*s%s", play->error->message, (int)length, moves,
                         moves[length] ? " ..." : "");
}

static enum trial_status follow_stored(struct batch_play *play, int64_t number)
{
    struct trial_row stored;
    trial_row_take(&play->stored_rows, &stored);
    if (!trial_follow(play->trial, number, play->batch->fixed_sides, &stored, play->error))
        return TRIAL_FAILED;
    /* A row without payoffs does not say who forfeited, but that is who lost. */
    if (!stored.seats && trial_end_is_forfeit(stored.end))
        play->trial->player = play->trial->payoffs[0] > 0;
    play->trial->now = clock_now();
    return budget_spend(play->budget, 1) ? TRIAL_FINISHED : TRIAL_STOPPED;
}

static enum trial_status measure(struct batch_play *play, struct trial_row *row)
{
    struct trial *trial = play->trial;
    struct traced_trial traced = {&trial->moves, trial->end, trial->payoffs,
                                  seating_referee_seed(trial->seating, play->terms.stream)};
    enum trial_status status =
        referee_gather_notes(play->referee, trial, &traced, play->budget, play->error);
    if (status != TRIAL_FINISHED)
        return status;
    failure_trap_begin(&trial->trap, NULL, play->budget);
    bool taken = trace_take(play->trace, traced, play->budget);
    failure_trap_end(&trial->trap);
    if (!failure_trap_is_clear(&trial->trap, play->error))
        return TRIAL_FAILED;
    if (!taken)
        return TRIAL_STOPPED;
    trial->now = clock_now();
    row->swings = play->trace->swings;
    batch_sums_add_measured(play->runner->batch_sums, play->trace);
    return TRIAL_FINISHED;
}

static void count_trial(struct batch_play *play, const struct trial_row *row)
{
    const struct trial *trial = play->trial;
    int64_t number = trial->seating.trial;
    outcomes_add(&play->result->outcomes,
                 (struct trial_outcome){number, trial->variant->players, row->result, row->end,
                                        row->quitter, play->batch->fixed_sides});
    if (play->rotations)
        rotation_sums_add(play->rotations, number, trial->payoffs, &play->result->loose);
    batch_sums_add_played(play->runner->batch_sums, trial, row);
    if (!play->batch->has_people && !play->runs_together)
        opening_watch_add(&play->runner->watch, &play->runner->openings, play->trial, row->result);
}

static void note_efforts(struct batch_play *play)
{
    for (int side = 0; side < play->trial->seating.seats; side++) {
        const struct effort *effort =
            &play->trial->efforts[seating_seat(play->trial->seating, side)];
        play->seconds[side] += effort->seconds;
        play->outside_cpu_seconds[side] += effort->outside_cpu_seconds;
    }
}

static enum trial_status obtain_trial(struct batch_play *play, int64_t number)
{
    if (play->batch->stored_rows.left)
        return follow_stored(play, number);
    if (play->runs_together) {
        int lane = (int)((uint64_t)(number - play->batch->first) % TRIAL_LANES);
        for (int i = 0; lane == 0 && i < TRIAL_LANES; i++)
            trial_start(&play->lanes[i], &play->terms, number + i);
        if (lane == 0)
            trial_play_at_random(play->lanes, TRIAL_LANES);
        play->trial = &play->lanes[lane];
        return trial_play(play->trial, play->budget, play->error);
    }
    trial_start(play->trial, &play->terms, number);
    bool is_resumed = play->checkpoints.left && long_trial_resume(play->trial, &play->checkpoints);
    if (!is_resumed && !trial_play_opening(play->trial, &play->runner->openings, play->error))
        return TRIAL_FAILED;
    if (play->saver.save)
        return long_trial_play(play->trial, play->batch, play->saver, play->budget, play->error);
    return trial_play(play->trial, play->budget, play->error);
}

static enum trial_status play_next(struct batch_play *play, int64_t number)
{
    const struct batch *batch = play->batch;
    enum trial_status status = obtain_trial(play, number);
    if (status != TRIAL_FINISHED)
        return status;
    struct trial_row row;
    trial_to_row(play->trial, &row);
    if (batch->measured)
        status = measure(play, &row);
    if (status != TRIAL_FINISHED)
        return status;
    if (batch->keep >= KEEP_MOVES)
        row.moves = moves_text(play->runner, play->trial);
    if (batch->keep == KEEP_SEARCH && play->trial->terms.keeps_notes)
        row.notes = notes_text(play->runner, play->trial);
    if (!variant_is_sound(play->trial->variant, play->error))
        return TRIAL_FAILED;
    if (batch->keep != KEEP_SUMMARY)
        trial_row_put(&play->result->rows, &row);
    /* After the row, since asking an agent for its measures ends the life of its `reason`. */
    if (!batch->redo && (!batch->stored_rows.left || batch->has_people))
        count_trial(play, &row);
    if (!play->runs_together)
        note_efforts(play);
    play->result->count++;
    return TRIAL_FINISHED;
}

static void play_trials(struct batch_play *play, struct shift shift)
{
    const struct batch *batch = play->batch;
    enum trial_status status = TRIAL_FINISHED;
    for (int64_t number = batch->first; number < batch->first + batch->count; number++) {
        if (shift.current_trial)
            *shift.current_trial = number;
        status = play_next(play, number);
        if (status != TRIAL_FINISHED || (shift.deadline > 0 && play->trial->now > shift.deadline))
            break;
    }
    if (status == TRIAL_FAILED)
        play->result->failure = describe_failure(play);
}

/* Reading CPU time takes a system call, so moves are timed by the wall clock, and scaled by the
 * share of the core that this process had while it was not waiting for an outside engine. */
static void share_cpu(const struct batch_play *play, double cpu_seconds, double seconds)
{
    struct agent *const *agents = play->terms.agents;
    struct batch_result *result = play->result;
    result->cpu_seconds = cpu_seconds;
    for (int side = 0; side < play->batch->seats; side++) {
        result->cpu_seconds += play->outside_cpu_seconds[side];
        seconds -= agents[side] && agents[side]->outside ? play->seconds[side] : 0;
    }
    double share = seconds > cpu_seconds ? cpu_seconds / seconds : 1;
    for (int side = 0; side < play->batch->seats && !play->batch->redo; side++) {
        double inside = agents[side] && agents[side]->outside ? 0 : play->seconds[side];
        result->cpu[side] = share * inside + play->outside_cpu_seconds[side];
    }
}

/* A user's game is left out: if it crashes, the trial that it crashed in must be known. */
static bool can_run_together(const struct batch_play *play, const struct variant *variant)
{
    const struct openings *openings = &play->runner->openings;
    return play->batch->count >= TRIAL_LANES && !variant->steps.failure && !variant->has_chance &&
           !openings->count && !openings->random_plies && !variant->more->random_start &&
           trial_is_all_random(&play->terms, variant->players);
}

static bool prepare_measuring(struct batch_play *play, struct open_variant *open)
{
    const struct referee *referee = &play->runner->settings.referee;
    play->trace = &open->trace;
    if (!play->batch->measured)
        return true;
    if (!play->trace->variant)
        trace_open(play->trace, play->trial->trap.variant, *referee);
    if (!*referee->agent || open->variant->players != 2)
        return true;
    play->referee = &open->referee;
    return open->referee.agent || referee_agent_open(&open->referee, play->runner->cache.registry,
                                                     referee->agent, open->variant, play->error);
}

/* Only trials that cannot be repeated need cores of their own. True if the worker has moved. */
static bool pin_cores(struct batch_runner *runner, const struct lineup *lineup)
{
    int had = runner->pins.count;
    int cores = 0;
    for (int side = 0; side < MAX_SEATS; side++) {
        const struct agent *agent = lineup->agents[side];
        cores = agent && agent->unrepeatable && agent->cores > cores ? agent->cores : cores;
    }
    if (cores == had)
        return false;
    core_pins_release(&runner->pins);
    if (cores > 0 && !core_pins_take(&runner->pins, cores) && !runner->lacked_cores) {
        runner->lacked_cores = true;
        fputs("warning: too few cores are free, so a worker plays unpinned\n", stderr);
    }
    return runner->pins.count != had;
}

static bool line_up(struct batch_play *play, struct lineup *lineup)
{
    struct batch_runner *runner = play->runner;
    if (!engine_cache_line_up(&runner->cache, play->batch, lineup, play->error))
        return false;
    if (!runner->settings.pins_cores || !pin_cores(runner, lineup))
        return true;
    engine_cache_rest(&runner->cache); /* an engine has the cores that it was started on */
    return engine_cache_line_up(&runner->cache, play->batch, lineup, play->error);
}

static bool prepare_arbiter(struct batch_play *play, const struct variant *variant)
{
    struct batch_runner *runner = play->runner;
    const struct settings *settings = &runner->settings;
    if (!settings->tablebases.identity || !chess_is(variant) || play->batch->stored_rows.left)
        return true;
    bool is_open =
        runner->tablebases.judge ||
        tablebases_open(&runner->tablebases, settings->tablebases.folders,
                        settings->tablebases.pieces, settings->tablebases.identity, play->error);
    play->terms.arbiter = runner->tablebases;
    return is_open;
}

static bool prepare(struct batch_play *play)
{
    struct batch_runner *runner = play->runner;
    struct lineup lineup;
    if (!read_openings(runner, play->error) || !line_up(play, &lineup))
        return false;
    play->trial = play->lanes = lineup.open->trials;
    if (!prepare_measuring(play, lineup.open) || !prepare_arbiter(play, lineup.open->variant))
        return false;
    memcpy(play->terms.agents, lineup.agents, sizeof lineup.agents);
    const struct variant *variant = lineup.open->variant;
    if (variant->more->payoffs) {
        play->result->payoff_seats = variant->players;
        play->rotations = rotation_sums_open(
            (struct payoff_terms){variant->players, variant->has_stakes, variant->payoff_range,
                                  play->batch->id, play->batch->fixed_sides});
    }
    play->terms.adjudication = runner->settings.adjudication;
    play->terms.keeps_notes = play->batch->keep == KEEP_SEARCH ||
                              adjudication_is_set(&play->terms.adjudication) ||
                              (play->batch->measured && referee_hears_players(variant));
    play->runs_together = can_run_together(play, variant);
    int seats = lineup.open->variant->players;
    if (play->batch->stored_rows.left || !trial_can_be_saved(&play->terms, seats) ||
        trial_is_all_random(&play->terms, seats)) {
        play->saver.save = NULL;
        play->checkpoints.left = 0;
    }
    batch_sums_begin(runner->batch_sums, variant, lineup.agents);
    return true;
}

void batch_runner_play(struct batch_runner *runner, const struct batch *batch, struct shift shift,
                       struct batch_result *result)
{
    double cpu_began = clock_cpu();
    double began = clock_now();
    struct budget unlimited = {0};
    struct error error;
    struct batch_play play = {
        .runner = runner,
        .batch = batch,
        .result = result,
        .terms = {.stream = batch->stream,
                  .chance_stream = batch->chance_stream,
                  .max_plies = runner->settings.max_plies,
                  .witness = shift.witness},
        .budget = shift.budget ? shift.budget : &unlimited,
        .stored_rows = batch->stored_rows,
        .checkpoints = shift.checkpoints,
        .saver = shift.saver,
        .error = &error,
    };
    *result = batch_result_for(batch);
    if (shift.current_trial)
        *shift.current_trial = batch->first;
    if (prepare(&play)) {
        budget_start(play.budget, 0);
        for (int lane = 0; lane < TRIAL_LANES; lane++)
            play.lanes[lane].now = began;
        play_trials(&play, shift);
        batch_sums_settle(runner->batch_sums, result);
        opening_watch_settle(&runner->watch, &result->played);
        if (play.rotations)
            rotation_sums_close(play.rotations, &result->played, &result->loose);
    } else {
        result->failure = memory_text(error.message);
    }
    share_cpu(&play, clock_cpu() - cpu_began, clock_now() - began);
}
