#include "tourney/player.h"

#include "base/clock.h"
#include "tourney/ledger.h"
#include "tourney/measures.h"
#include "tourney/roster.h"

#include <math.h>
#include <stdlib.h>

/* Of the moves in the message of a failure, in bytes. */
enum { LONGEST_MOVES_TEXT = 4000 };

/* Sprints grow to about this length, so that the budget is still polled often. */
static const double sprint_seconds = 1e-3;

struct player {
    struct settings settings;
    struct roster roster;
    struct ledger *ledger;
    struct openings openings;
    struct bytes text; /* a trial's moves */
};

/* A task in progress. */
struct batch_play {
    struct player *player;
    const struct task *task;
    struct harvest *harvest;
    struct trial_terms terms;
    struct trial *trial;
    struct trace *trace;
    struct sprint *sprint;
    int sprint_size;     /* of the next one, or 0 for no more */
    int64_t sprinted_to; /* the trial after the last one's */
    struct reader stored_rows;
    double seconds[2], outside_cpu_seconds[2]; /* by side */
    struct error *error;
};

struct player *player_open(const struct registry *registry, const struct settings *settings)
{
    struct player *player = memory_alloc(1, sizeof *player);
    player->settings = *settings;
    player->roster.registry = registry;
    player->ledger = ledger_open();
    player->openings.random_plies = settings->opening_plies;
    return player;
}

void player_close(struct player *player)
{
    if (!player)
        return;
    roster_close(&player->roster);
    ledger_close(player->ledger);
    openings_free(&player->openings);
    bytes_free(&player->text);
    free(player);
}

void player_rest(struct player *player)
{
    roster_rest(&player->roster);
}

static bool read_openings(struct player *player, struct error *error)
{
    const char *sha256 = player->settings.openings;
    if (!*sha256 || player->openings.count)
        return true;
    const struct input *file = inputs_find(&player->roster.registry->inputs, sha256);
    if (!file)
        return error_fail(error, "the openings file is missing from the experiment's inputs");
    return openings_read(&player->openings, file, error);
}

static const char *moves_text(struct player *player, struct trial *trial)
{
    player->text.size = 0;
    move_list_print(&trial->moves, trial->table.variant, trial->scratch, &player->text);
    return bytes_text(&player->text);
}

static char *describe_failure(struct batch_play *play)
{
    const char *moves = moves_text(play->player, play->trial);
    if (!*moves)
        return memory_text(play->error->message);
    size_t length = play->player->text.size;
    while (length > LONGEST_MOVES_TEXT || (moves[length] && moves[length] != ' '))
        length--;
    return memory_format("%s; the moves were: %.*s%s", play->error->message, (int)length, moves,
                         moves[length] ? " ..." : "");
}

static struct trial_row row_of(const struct trial *trial)
{
    const struct variant *variant = trial->table.variant;
    struct trial_row row = {.result = trial->first ? -trial->outcome : trial->outcome,
                            .end = trial->end,
                            .length = trial->table.plies,
                            .swings = -1,
                            .points = {NAN, NAN},
                            .reason = trial->reason};
    if (variant->steps.score) {
        double points[2] = {0, 0};
        variant->steps.score(variant->rules, trial->table.state, points);
        for (int player = 0; player < variant->players; player++)
            row.points[player ^ trial->first] = points[player];
    }
    return row;
}

static enum trial_status follow_stored(struct batch_play *play, int64_t number)
{
    struct trial_row stored;
    trial_row_take(&play->stored_rows, &stored);
    if (!trial_follow(play->trial, number, &stored, play->error))
        return TRIAL_FAILED;
    play->trial->now = clock_now();
    return budget_spend(play->terms.budget, 1) ? TRIAL_FINISHED : TRIAL_STOPPED;
}

static enum trial_status measure(struct batch_play *play, struct trial_row *row)
{
    struct trial *trial = play->trial;
    struct traced_trial traced = {&trial->moves, trial->end, trial->outcome,
                                  trial_referee_seed(play->terms.stream, trial->number)};
    sentry_begin(&trial->table.sentry, play->terms.budget);
    bool taken = trace_take(play->trace, traced, play->terms.budget);
    sentry_end(&trial->table.sentry);
    if (!sentry_is_clear(&trial->table.sentry, play->error))
        return TRIAL_FAILED;
    if (!taken)
        return TRIAL_STOPPED;
    trial->now = clock_now();
    row->swings = play->trace->swings;
    ledger_add_measured(play->player->ledger, play->trace);
    return TRIAL_FINISHED;
}

static void count_trial(struct batch_play *play, const struct trial_row *row)
{
    const struct trial *trial = play->trial;
    struct trial_outcome outcome = {trial->number, trial->table.variant->players, row->result,
                                    row->end};
    outcomes_add(&play->harvest->outcomes, outcome);
    ledger_add_played(play->player->ledger, trial, row);
}

static void note_efforts(struct batch_play *play)
{
    for (int side = 0; side < 2; side++) {
        const struct effort *effort = &play->trial->efforts[side ^ play->trial->first];
        play->seconds[side] += effort->seconds;
        play->outside_cpu_seconds[side] += effort->outside_cpu_seconds;
    }
}

/* Plays the trials from `number` ahead of their turn, if none of them needs its moves. */
static void sprint_ahead(struct batch_play *play, int64_t number)
{
    int64_t left = play->task->first + play->task->count - number;
    if (number < FINGERPRINTED_TRIALS || left < SPRINT_LANES)
        return;
    if (!play->sprint->variant)
        sprint_open(play->sprint, play->trial->table.variant);
    int count = left < play->sprint_size ? (int)left : play->sprint_size;
    double began = clock_now();
    sprint_play(play->sprint, &play->terms, number, count);
    play->sprinted_to = number + count;
    trial_look_at_clock(play->trial, play->terms.budget);
    double seconds = play->trial->now - began;
    if (seconds < sprint_seconds / 2 && play->sprint_size < SPRINT_TRIALS)
        play->sprint_size *= 2;
    else if (seconds > 2 * sprint_seconds && play->sprint_size > SPRINT_LANES)
        play->sprint_size /= 2;
}

static enum trial_status obtain_trial(struct batch_play *play, int64_t number)
{
    if (play->task->stored_rows.left)
        return follow_stored(play, number);
    if (play->sprint_size && number >= play->sprinted_to)
        sprint_ahead(play, number);
    if (play->terms.budget->stopped)
        return TRIAL_STOPPED;
    if (number < play->sprinted_to) {
        if (sprint_take(play->sprint, number, play->trial))
            return TRIAL_FINISHED;
        play->sprint_size = 0;
    }
    return trial_play(play->trial, &play->terms, number, play->error);
}

static enum trial_status play_next(struct batch_play *play, int64_t number)
{
    const struct task *task = play->task;
    enum trial_status status = obtain_trial(play, number);
    if (status != TRIAL_FINISHED)
        return status;
    struct trial_row row = row_of(play->trial);
    if (task->measured)
        status = measure(play, &row);
    if (status != TRIAL_FINISHED)
        return status;
    if (task->keep == KEEP_MOVES)
        row.moves = moves_text(play->player, play->trial);
    if (task->keep != KEEP_SUMMARY)
        trial_row_put(&play->harvest->rows, &row);
    /* After the row, since asking an agent for its measures ends the life of its `reason`. */
    if (!task->redo && !task->stored_rows.left)
        count_trial(play, &row);
    note_efforts(play);
    play->harvest->count++;
    return TRIAL_FINISHED;
}

static void play_trials(struct batch_play *play, struct shift shift)
{
    const struct task *task = play->task;
    enum trial_status status = TRIAL_FINISHED;
    for (int64_t number = task->first; number < task->first + task->count; number++) {
        if (shift.current_trial)
            *shift.current_trial = number;
        status = play_next(play, number);
        if (status != TRIAL_FINISHED || (shift.deadline > 0 && play->trial->now > shift.deadline))
            break;
    }
    if (status == TRIAL_FAILED)
        play->harvest->failure = describe_failure(play);
}

/* Reading CPU time takes a system call, so moves are timed by the wall clock, and scaled by the
 * share of the core that this process had while it was not waiting for an outside engine. */
static void share_cpu(const struct batch_play *play, double cpu_seconds, double seconds)
{
    double inside[2] = {play->seconds[0], play->seconds[1]};
    for (int side = 0; side < 2; side++) {
        if (play->terms.agents[side] && play->terms.agents[side]->outside) {
            seconds -= inside[side];
            inside[side] = 0;
        }
    }
    double share = seconds > cpu_seconds ? cpu_seconds / seconds : 1;
    play->harvest->cpu_seconds =
        cpu_seconds + play->outside_cpu_seconds[0] + play->outside_cpu_seconds[1];
    for (int side = 0; side < 2 && !play->task->redo; side++)
        play->harvest->cpu[side] = share * inside[side] + play->outside_cpu_seconds[side];
}

/* A plugin's game is left out: if it crashes, the trial that it crashed in must be known. */
static bool can_sprint(const struct batch_play *play, const struct variant *variant)
{
    const struct task *task = play->task;
    if (task->measured || task->keep == KEEP_MOVES || task->stored_rows.left ||
        task->count < SPRINT_LANES || !sprint_suits(variant, &play->terms))
        return false;
    const struct registry_entry *entry = registry_find(play->player->roster.registry, ENGINE_GAME,
                                                       variant->game->about.name, play->error);
    return entry && !entry->origin;
}

static bool prepare(struct batch_play *play)
{
    struct player *player = play->player;
    struct lineup lineup;
    if (!read_openings(player, play->error) ||
        !roster_line_up(&player->roster, play->task, &lineup, play->error))
        return false;
    play->trial = &lineup.open->trial;
    play->trace = &lineup.open->trace;
    if (play->task->measured && !play->trace->variant)
        trace_open(play->trace, lineup.open->variant, player->settings.referee);
    play->terms.agents[0] = lineup.agents[0];
    play->terms.agents[1] = lineup.agents[1];
    play->sprint = &lineup.open->sprint;
    play->sprint_size = can_sprint(play, lineup.open->variant) ? SPRINT_LANES : 0;
    ledger_begin(player->ledger, lineup.open->variant, lineup.agents);
    return true;
}

void player_play(struct player *player, const struct task *task, struct shift shift,
                 struct harvest *harvest)
{
    double cpu_began = clock_cpu();
    double began = clock_now();
    struct budget unlimited = {0};
    struct error error;
    struct batch_play play = {
        .player = player,
        .task = task,
        .harvest = harvest,
        .terms = {.stream = task->stream,
                  .chance_stream = task->chance_stream,
                  .openings = &player->openings,
                  .max_plies = player->settings.max_plies,
                  .budget = shift.budget ? shift.budget : &unlimited,
                  .witness = shift.witness},
        .stored_rows = task->stored_rows,
        .error = &error,
    };
    *harvest = harvest_for(task);
    if (shift.current_trial)
        *shift.current_trial = task->first;
    if (prepare(&play)) {
        budget_start(play.terms.budget, 0);
        play.trial->now = began;
        play_trials(&play, shift);
        ledger_settle(player->ledger, harvest);
    } else {
        harvest->failure = memory_text(error.message);
    }
    share_cpu(&play, clock_cpu() - cpu_began, clock_now() - began);
}
